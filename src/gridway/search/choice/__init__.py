"""Chooses a kernel for a job on a grid. `table` lists them all, and each other module has the rows of one family."""
