"""Cython inner loops: arrays in, arrays out, with the GIL released."""
