"""Kernels that search outward from many cells, on a padded grid."""
