"""The graph of the walls' corners, on which hub labels and landmarks are both built."""
