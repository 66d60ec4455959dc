"""A* over corners, with a heuristic from their distances to landmarks."""
