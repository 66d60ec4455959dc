"""The generators. Each returns a Plan."""
