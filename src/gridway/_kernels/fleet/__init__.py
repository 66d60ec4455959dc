"""Multi-agent path finding (MAPF) on one graph. Every move or wait takes one tick (time step)."""
