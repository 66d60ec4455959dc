"""Code that every layer uses: errors, limits, argument checks and safe file writing."""
