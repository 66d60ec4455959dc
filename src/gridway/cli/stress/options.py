"""The options that describe a user's own problem, for `stress` and `generate`. Imports are few, for a fast start."""

from click import Option

SHAPE_OPTIONS = [
    Option(
        ["--cells"],
        metavar="CELLS",
        help="With --like: the possible cells, in the order floor, wall, others, such as '.#~'. By default, those in "
        "the samples.",
    ),
    Option(
        ["--marks"],
        metavar="CELLS",
        help="With --like: the cells that occur exactly once in each grid, such as SE. CC means exactly two C cells, "
        "and '' means none. By default, S and E, and up to four cells that occur once in each of ten or more grids.",
    ),
    Option(
        ["--corners"],
        metavar="CELL",
        help="With --like: the value of the top left and bottom right cells, or '' for any. By default, floor if that "
        "is true of every sample and there are no marks.",
    ),
    Option(
        ["--border"],
        metavar="CELL",
        help="With --like: the cell that surrounds every grid, or '' for none. By default, a wall if one surrounds "
        "every sample.",
    ),
    Option(
        ["--places"],
        metavar="floor|any",
        help="With --like: whether a position (see --range) is always on a floor cell. By default, floor if that is "
        "true of every sample.",
    ),
    Option(
        ["--max-size"],
        metavar="SIZE",
        help="With --like: the largest grid, such as 50 or 20x30. The default is 100, and the limit is 1000.",
    ),
    Option(
        ["--range"],
        multiple=True,
        metavar="NAME=LOW..HIGH",
        help="With --like: the range of a number in the layout, such as k=0..10, or of rows, columns, side, cases or "
        "numeric cells. Repeat it for each number. Two numbers with ranges such as a=1..rows and b=1..columns, or "
        "a=0..rows-1 and b=0..columns-1, are a position. By default there are up to 10 cases, or as many as the "
        "samples have, up to 40.",
    ),
]
LIKE = Option(
    ["--like"],
    multiple=True,
    metavar="FILE",
    help="Instead of PROBLEM: make inputs like this sample input. Repeat it for every sample that you have.",
)
REFERENCE = Option(
    ["--reference"],
    metavar="COMMAND",
    help="A trusted solution to your own problem, as a command or a source file. An input on which it fails is "
    "skipped as invalid. If nearly all are, the exit status is 2. It gets five times the solution's limits, or one "
    "minute for a test set. After it times out on a large input, longer inputs are skipped.",
)
OWN_PROBLEM_OPTIONS = [
    LIKE,
    Option(
        ["--generator"],
        metavar="COMMAND",
        help="Instead of PROBLEM: a command or source file that prints an input. Its last argument is a seed, which "
        "counts up from --seed. A failing input is shrunk if its layout can be inferred, and other seeds are tried "
        "for a shorter one.",
    ),
    REFERENCE,
    Option(
        ["--checker"],
        metavar="COMMAND",
        help="A command or source file that judges an answer. Its arguments are the files INPUT ACTUAL EXPECTED. Exit "
        "status 0 accepts the answer. Otherwise the last line that it prints is shown as the cause.",
    ),
    Option(
        ["--layout"],
        metavar="LINES",
        help="With --like: the lines of an input, such as 'cases / rows columns k / grid'. Sizes must be named rows, "
        "columns or side (for a square), and any other name is a number. A last line such as '0 0' ends the cases, "
        "and '...' repeats them to the end of the file. By default, the common layout that fits the samples.",
    ),
    *SHAPE_OPTIONS,
]
