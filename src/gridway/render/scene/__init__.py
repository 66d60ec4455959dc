"""A maze, a route and a field as plain shapes, which PNG and SVG both paint."""
