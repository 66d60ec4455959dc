"""The generators. Each returns a FloorPlan."""
