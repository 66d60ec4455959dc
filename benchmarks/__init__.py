"""Measures gridway against its peers. docs/benchmark.md gives the method and the figures."""
