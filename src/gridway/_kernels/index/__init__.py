"""Building the index of a prepared grid, and answering from it."""
