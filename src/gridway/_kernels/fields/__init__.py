"""Kernels that find distance fields, by searching outward from many cells."""
