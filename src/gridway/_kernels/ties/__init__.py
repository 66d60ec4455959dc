"""Kernels that count the optimal routes, or choose among them."""
