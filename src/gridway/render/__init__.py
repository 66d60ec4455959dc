"""Pictures of mazes and routes, one file a kind."""
