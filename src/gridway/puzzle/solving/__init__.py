"""Solves a maze, lists the events on its route, and explains why there is no route."""
