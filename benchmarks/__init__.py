"""Measures gridway against its peers. docs/internals/benchmark.md gives the method, and results.md the figures."""
