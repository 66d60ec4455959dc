"""Running a program within limits, and judging what it did."""
