"""The contest problems. Each `solve` gives a plain int, and -1 for no route."""

from gridway.problems import knight, lever, runner

__all__ = ["knight", "lever", "runner"]
