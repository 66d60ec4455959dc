"""Answers checked queries on a terrain, with the kernel that suits each."""
