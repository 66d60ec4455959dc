"""The maps of the Tiled editor."""
