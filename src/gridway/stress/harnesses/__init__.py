"""Building a source file into a command, with a harness that calls its function if it is not a whole program."""
