"""Which kernel does a job on a grid. `table` has the one list; each other module has the rows of one family."""
