"""The derivatives, features and roots of a one-input model."""
