"""Stress testing for a user's own problem. Inputs come from samples or a generator, and answers from a reference."""
