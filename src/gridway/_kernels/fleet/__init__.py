"""Searches for many agents on one graph, in which every move or wait takes a tick."""
