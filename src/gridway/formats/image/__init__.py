"""Reads a maze from a picture. Start at `reader`.

Terms used in this package:

- ink: the pixels that differ from the floor's colour.
- mark: a coloured spot that shows the start (green) or the exit (red).
- gap: an opening in the outer wall.
- ends: the start and the exit.
- pitch: the width of a corridor plus that of a wall.
- reading: one interpretation of a picture as walls, floor and ends.
"""
