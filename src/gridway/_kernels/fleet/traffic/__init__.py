"""Lifelong MAPF: agents move one tick at a time, and keep getting new goals."""
