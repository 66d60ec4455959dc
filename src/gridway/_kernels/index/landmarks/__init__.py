"""A* over corners, bounded by their distances from landmarks."""
