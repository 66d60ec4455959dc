"""The flags that describe a problem of one's own, for `stress` and `generate`. It imports little, to start fast."""

from click import Option

SHAPE_OPTIONS = [
    Option(["--cells"], metavar="CELLS", help="What a cell may be: floor, wall and others, such as '.#~'."),
    Option(["--marks"], metavar="CELLS", help="What occurs once in each grid, such as SE; CC is twice."),
    Option(["--corners"], metavar="CELL", help="What the first and last cells always are."),
    Option(["--border"], metavar="CELL", help="What always surrounds the grid."),
    Option(["--places"], metavar="floor|any", help="What a cell may be if the input's numbers name it."),
    Option(["--max-size"], metavar="SIZE", help="The largest grid, such as 50 or 20x30. By default, 100."),
    Option(["--range"], multiple=True, metavar="NAME=LOW..HIGH", help="A number's range, such as k=0..10."),
]
LIKE = Option(["--like"], multiple=True, metavar="FILE", help="In place of PROBLEM: a sample input. Give all you have.")
REFERENCE = Option(
    ["--reference"], metavar="COMMAND", help="A trusted solution of your own problem, or its source file."
)
OWN_PROBLEM_OPTIONS = [
    LIKE,
    Option(["--generator"], metavar="COMMAND", help="In place of PROBLEM: prints an input, given a seed."),
    REFERENCE,
    Option(["--checker"], metavar="COMMAND", help="Given files INPUT ACTUAL EXPECTED, exits with 0 to accept."),
    Option(["--layout"], metavar="LINES", help="The sample's lines, such as 'cases / rows columns k / grid'."),
    *SHAPE_OPTIONS,
]
