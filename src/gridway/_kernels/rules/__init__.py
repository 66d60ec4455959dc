"""Table-driven searches, which work on any grid and under any rules."""
