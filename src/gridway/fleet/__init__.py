"""Multi-agent path finding (MAPF): routes for many agents that never collide. It is imported on first use."""
