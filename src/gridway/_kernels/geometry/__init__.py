"""Regions, trees of routes, and straight-line distances."""
