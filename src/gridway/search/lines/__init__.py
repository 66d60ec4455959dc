"""Straight lines among walls: sight, and routes at any angle."""
