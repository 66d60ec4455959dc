"""Seeded mazes, and files that hold them."""

from gridway.generate._making import KINDS, maze
from gridway.generate._writing import save, text

__all__ = ["KINDS", "maze", "save", "text"]
