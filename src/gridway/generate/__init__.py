"""Generate random mazes from a seed, and save them to files."""

from gridway.generate._maze import KINDS, maze
from gridway.generate._saving import save, text

__all__ = ["KINDS", "maze", "save", "text"]
