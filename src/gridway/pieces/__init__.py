"""Puzzles with several pieces and boxes. `gridway` loads this package on first use."""
