"""Grids, moves, paths and fields, and the choice of a kernel for each query."""
