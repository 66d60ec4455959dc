"""Cells, moves, terrain and paths: validated data, with no search code."""
