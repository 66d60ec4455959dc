"""Searches that settle a tile of cells at a time."""
