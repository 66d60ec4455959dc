"""The errors that bad input raises. No route is an answer, never one of these."""


class GridwayError(ValueError):
    """The base of every error that gridway raises for bad input."""


class ArgumentError(GridwayError):
    """An array, move set, rule or option that makes no sense."""


class CellError(GridwayError):
    """Something that is no cell, or a cell outside the grid or on a wall."""


class LimitError(GridwayError):
    """Input or work past a stated limit of size, states or exactness."""


class FormatError(GridwayError):
    """Text or a file that cannot be read.

    Attributes:
        cause: What is wrong, without the place.
        line: The line at fault, counted from 1, or None.
    """

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause, line)
        self.cause = cause
        self.line = line

    def __str__(self) -> str:
        return self.cause if self.line is None else f"line {self.line}: {self.cause}"
