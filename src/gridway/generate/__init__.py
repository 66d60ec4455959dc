"""Seeded mazes, and files that hold them."""

from gridway.generate._order import KINDS, maze
from gridway.generate._saving import save, text

__all__ = ["KINDS", "maze", "save", "text"]
