"""Mazes: a grid with a start, exits and rules."""
