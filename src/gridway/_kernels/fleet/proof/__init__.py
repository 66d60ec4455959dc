"""Conflict-based search, which bounds the cost of a fleet from below. Start at constraint_tree.pyx."""
