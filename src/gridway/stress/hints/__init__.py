"""Experiments that find why a solution fails. Each gives a hint only if more inputs confirm it."""
