"""Runs a program within time and memory limits, and judges the result."""
