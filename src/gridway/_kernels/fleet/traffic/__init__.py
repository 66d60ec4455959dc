"""Fleets whose goals keep coming, a tick at a time."""
