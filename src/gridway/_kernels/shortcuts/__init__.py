"""Searches that wrap a faster one, for a grid that is uniform except for a few cells or portals."""
