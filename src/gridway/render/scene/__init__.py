"""Turn a maze, a route and a field into simple shapes, which both the PNG and the SVG writer draw."""
