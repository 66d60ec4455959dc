"""The search over the positions of pieces and boxes."""
