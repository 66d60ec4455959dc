"""Mazes as tables of numbers or characters."""
