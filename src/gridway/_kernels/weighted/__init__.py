"""Searches over terrain."""
