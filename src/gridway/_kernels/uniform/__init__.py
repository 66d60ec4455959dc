"""Searches of a grid whose open cells all cost the same."""
