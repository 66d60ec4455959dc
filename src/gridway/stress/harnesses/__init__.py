"""Builds a source file into a command. If the file has only a function, a harness (a small main program) calls it."""
