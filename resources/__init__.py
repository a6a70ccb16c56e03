"""Examples, presets, templates and icons that ship with the program."""
