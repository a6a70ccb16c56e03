"""Places for each kind of term to start from. They are cheap guesses, which the full objective then judges."""
