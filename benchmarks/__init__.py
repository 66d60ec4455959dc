"""Measures gridway against its peers. docs/benchmark.md gives the method, and results.md the figures."""
