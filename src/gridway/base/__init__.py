"""What every layer uses: errors, limits, checks of arguments and safe writing."""
