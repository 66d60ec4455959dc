"""The rows of the `growth` suite, by subject."""
