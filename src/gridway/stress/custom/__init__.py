"""Stress testing for a problem of one's own: inputs from a sample or a generator, answers from a reference."""
