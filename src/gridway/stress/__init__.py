"""Running someone's solution on test inputs, and shrinking one that it fails."""
