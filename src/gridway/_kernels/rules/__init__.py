"""Searches that follow tables: any grid, under any rules."""
