"""Experiments that tell why a solution fails. Each gives a hint only if further inputs confirm it."""
