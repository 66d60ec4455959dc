"""`gridway generate`: a seeded maze, or a contest problem's test set."""

import re
import sys
from contextlib import ExitStack
from types import SimpleNamespace
from typing import Any

import click
from click import Option

from gridway.base import shell
from gridway.base.arrays import Ints
from gridway.base.errors import ArgumentError
from gridway.base.wording import counted, shown
from gridway.cli.messages import printable, warn
from gridway.cli.progress import progress
from gridway.cli.stress.options import LIKE, REFERENCE, SHAPE_OPTIONS
from gridway.cli.values import bad_value, read_amount, read_count
from gridway.problems._problem import Problem
from gridway.problems._registry import PROBLEMS, problem_named

MAZE_OPTIONS = [
    Option(
        ["--size"],
        default="21x41",
        metavar="ROWSxCOLS",
        help="The size of the maze, including its outer wall. One number gives a square.",
    ),
    Option(
        ["--lever"], is_flag=True, default=False, help="Add a lever, which must be pulled before going to the exit."
    ),
    Option(
        ["--keys"],
        default="0",
        metavar="N",
        help="Add this many keys, with their doors, in an order that can be solved.",
    ),
    Option(["--solvable/--unsolvable"], default=True, help="Whether the maze has a route from the start to the exit."),
    Option(
        ["--density"],
        metavar="CHANCE",
        help="For noise and caves: the probability that a cell starts as a wall. The default is 0.3 for noise and "
        "0.45 for caves.",
    ),
    Option(
        ["--loops"], metavar="CHANCE", help="For braided: the probability that a dead end is opened. The default is 1."
    ),
]
SET_OPTIONS = [
    Option(["--count"], metavar="N", help="For a test set: the total number of inputs."),
    Option(
        ["--layout"],
        multiple=True,
        metavar="oj|kattis|LINES",
        help="For a test set: how to name the files, oj (the default) or kattis. With --like, give it again to "
        "describe the sample's lines, like 'side / grid'.",
    ),
]
LIKE_OPTIONS = [LIKE, REFERENCE, *SHAPE_OPTIONS]
REFERENCE_LIMITS = 12, 1024  # A solution's seconds and megabytes. The reference gets five times as much.


@click.command(params=[*MAZE_OPTIONS, *SET_OPTIONS, *LIKE_OPTIONS])
@click.argument(
    "kind",
    required=False,
    metavar="[KIND|PROBLEM]",
    help="The kind of maze, or the name of a problem. The default is perfect.",
)
@click.option("--seed", default="0", metavar="N", help="The random seed. The same seed gives the same result.")
@click.option(
    "--out",
    "-o",
    metavar="PATH",
    help="For a maze, a .txt, .map, .npy, .png, .gif or .bmp file. For a test set, a folder.",
)
def generate(kind: str | None, seed: str, out: str | None, **values: Any) -> None:
    """Make a maze, or a test set for a contest problem.

    A maze is printed as text, unless --out names a file. A .map holds only the walls, so a warning
    gives the flags that gridway solve needs for it. A test set is a folder of inputs with their
    answers. It never overwrites a file.

    \b
    Kinds:
      perfect      one route between any two cells, in long winding corridors
      wilson       the same, with every such maze equally likely
      braided      a maze with loops and no dead ends
      rooms        rooms joined by corridors
      caves        one winding cave
      noise        walls at random
      serpentine   one corridor that sweeps every other row

    Problems: runner, knight, knight-boards, lever.

    \b
    Examples:
      gridway generate --size 11x31 --lever | gridway solve -
      gridway generate caves --size 200 --seed 7 --out caves.png
      gridway generate rooms --keys 3 --out dungeon.txt
      gridway generate noise --density 0.2 --unsolvable
      gridway generate runner --out test
      gridway generate lever --layout kattis --count 60 --out lever
      gridway generate --like sample.in --reference slow.py
    """
    name = "perfect" if kind is None else kind.strip().lower()
    number, flags = read_count(seed, "--seed"), SimpleNamespace(**values)
    if flags.like:
        if kind is not None:
            raise ArgumentError(f"give either {shown(kind)} or --like, which describes a problem of your own")
        _reject_options(MAZE_OPTIONS, values, "is for a maze, and --like makes a test set")
        _make_test_set(None, number, flags, out)
        return
    _reject_options(LIKE_OPTIONS, values, "goes with --like")
    if name in PROBLEMS:
        _reject_options(MAZE_OPTIONS, values, f"is for a maze, and {name} is a problem")
        _make_test_set(name, number, flags, out)
        return
    from gridway.generate import KINDS

    if name not in KINDS:
        choices = f"a kind from {', '.join(KINDS)}, or a problem from {', '.join(PROBLEMS)}"
        raise ArgumentError(f"cannot generate {shown(kind)}; choose {choices}")
    _reject_options(SET_OPTIONS, values, f"is for a test set; name a problem from {', '.join(PROBLEMS)}")
    _make_maze(name, number, flags, out)


def _reject_options(options: list[Option], values: dict[str, Any], reason: str) -> None:
    for option in options:
        if (value := values[option.name]) not in (None, (), option.default):
            raise ArgumentError(f"{(option.secondary_opts if value is False else option.opts)[0]} {reason}")


def _make_maze(kind: str, seed: int, flags: SimpleNamespace, out: str | None) -> None:
    from gridway.generate import maze, save
    from gridway.generate._saving import text_file, writer_for

    file = None if out == "-" else out
    if file is not None:
        writer_for(file)  # Reject a bad file name before generating the maze.
    made = maze(
        kind,
        _read_size(flags.size),
        seed=seed,
        lever=flags.lever,
        keys=read_count(flags.keys, "--keys"),
        solvable=flags.solvable,
        density=None if flags.density is None else read_amount(flags.density, "--density"),
        loops=None if flags.loops is None else read_amount(flags.loops, "--loops"),
    )
    if file is None:
        sys.stdout.write(text_file(made))
    elif missing_options := save(made, file):
        source = f"./{file}" if file.startswith("-") else file
        command = shell.join(["gridway", "solve", source, *_solve_flags(missing_options)])
        warn(f"the format cannot store the whole maze; to read it back, run: {command}")


def _read_size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"([0-9]{1,12})(?:\s*[x×, ]\s*([0-9]{1,12}))?", text.strip().lower())):
        raise bad_value("--size", "ROWSxCOLS like 21x41, or the side of a square", text)
    # "1,000" could mean one thousand, or 1 by 0.
    if (sides[2] or "").startswith("0") and "," in text:
        raise bad_value("--size", "numbers with no comma in them", text)
    return int(sides[1]), int(sides[2] or sides[1])


def _solve_flags(missing_options: dict[str, Any]) -> list[str]:
    """Convert keyword arguments of `load` to flags of `gridway solve`."""
    flags = []
    if "moves" in missing_options:
        flags += ["--moves", missing_options["moves"]]
    if "start" in missing_options:
        flags += ["--start", _cells(missing_options["start"]), "--goal", _cells(missing_options["exits"])]
    for stop in missing_options.get("via", []):
        flags += ["--via", _cells(stop)]
    for role in ("key", "door"):
        for name, cells in missing_options.get(f"{role}s", {}).items():
            flags += [f"--{role}", f"{name}={_cells(cells)}"]
    return flags


def _cells(cells: Ints) -> str:
    return "/".join(f"{row},{col}" for row, col in cells.tolist())


def _make_test_set(name: str | None, seed: int, flags: SimpleNamespace, out: str | None) -> None:
    """Write a test set for the named problem or, if `name` is None, for the one that --like describes."""
    from gridway.problems._test_sets import LAYOUTS, usual_count, write_set

    namings = sorted({text.strip().lower() for text in flags.layout} & set(LAYOUTS)) or ["oj"]
    lines = [text for text in dict.fromkeys(flags.layout) if text.strip().lower() not in LAYOUTS]
    if lines and (name or "grid" not in lines[0]):
        raise bad_value("--layout", " or ".join(LAYOUTS) + ("" if name else ", or lines like 'side / grid'"), lines[0])
    for given in namings, lines:
        if len(given) > 1:
            first, second = map(shell.quote, given[:2])
            raise ArgumentError(f"--layout {first} conflicts with --layout {second}; give only one")
    if out in ("", "-"):
        raise bad_value("--out", "a folder for a test set", out or "")
    count = None if flags.count is None else read_count(flags.count, "--count", minimum=1)
    with ExitStack() as stack:
        problem = problem_named(name) if name else _problem_like(flags, lines[0] if lines else None, stack)
        total = count or usual_count(problem)
        with progress(name or "test set", total) as advance:
            folder, skipped = write_set(problem, out, LAYOUTS[namings[0]], total, seed, advance)
    if skipped:
        reasons = "; ".join([*dict.fromkeys(skipped)][:3])
        warn(f"left out {counted(len(skipped), 'input')} on which the reference failed: {reasons}")
    print(printable(f"{counted(total, 'input')} with answers in {folder}"))


def _problem_like(flags: SimpleNamespace, lines: str | None, stack: ExitStack) -> Problem[Any]:
    from gridway.cli.stress.samples import sampled_problem
    from gridway.stress.custom.programs import Reference
    from gridway.stress.process.client import NamedFiles
    from gridway.stress.process.verdict import Limits
    from gridway.stress.solution import build_command

    if flags.reference is None:
        raise ArgumentError("give a trusted solution, which writes the answers, with --reference COMMAND")
    reference = Reference(build_command(flags.reference).words, Limits(*REFERENCE_LIMITS), NamedFiles(), stack)
    return sampled_problem(SimpleNamespace(**vars(flags) | {"layout": lines}), reference, None)[0]
