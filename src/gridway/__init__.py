"""Exact shortest paths on grids."""

__version__ = "0.1.0"
