"""Conflict-based search (CBS), which gives a lower bound on a plan's cost. Start reading at constraint_tree.pyx."""
