"""Searches that wrap a faster one, for a map that is plain but for a few cells or portals."""
