"""Draw mazes and routes as PNG, SVG, GIF, HTML or terminal text."""
