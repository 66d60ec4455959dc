"""Searches over cells of different costs."""
