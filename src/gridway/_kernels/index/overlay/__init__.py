"""Tables of distances across blocks, for grids whose costs vary."""
