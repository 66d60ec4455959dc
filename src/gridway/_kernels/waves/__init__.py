"""Searches for a path whose steps all cost the same."""
