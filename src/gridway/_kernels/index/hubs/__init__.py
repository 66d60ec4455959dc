"""A contraction hierarchy whose core has hub labels."""
