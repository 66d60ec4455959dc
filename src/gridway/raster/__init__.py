"""Cost distances over rasters, in memory or chunk by chunk."""
