"""A terrain in the forms that kernels read."""
