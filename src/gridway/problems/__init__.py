"""Solvers for the contest problems. Each `solve` function returns an int, which is -1 if there is no route."""

from gridway.problems import knight, lever, runner

__all__ = ["knight", "lever", "runner"]
