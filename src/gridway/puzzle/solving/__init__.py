"""Solving a maze, and telling what happened or why there is no route."""
