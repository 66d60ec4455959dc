"""Tables of distances across blocks, for ground whose costs vary."""
