"""Stress testing: runs a solution on test inputs, and shrinks an input on which it fails."""
