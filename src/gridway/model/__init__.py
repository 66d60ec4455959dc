"""Cells, moves, terrain and paths: checked data, and no searches."""
