"""`gridway generate`: a seeded maze, or a contest problem's test set."""

import re
import sys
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
from gridway.cli.values import read_amount, read_count, refusal
from gridway.problems._registry import PROBLEMS, problem_named

MAZE_OPTIONS = [
    Option(["--size"], default="21x41", metavar="ROWSxCOLS", help="With the outer wall; one number is a square."),
    Option(["--lever"], is_flag=True, default=False, help="Add a lever, to be pulled before the exit."),
    Option(["--keys"], default="0", metavar="N", help="Add keys and doors, in an order that can be solved."),
    Option(["--solvable/--unsolvable"], default=True, help="Whether there is a route."),
    Option(["--density"], metavar="CHANCE", help="noise, caves: that a cell begins as a wall."),
    Option(["--loops"], metavar="CHANCE", help="braided: that a dead end is opened."),
]
SET_OPTIONS = [
    Option(["--count"], metavar="N", help="Test set: how many inputs in all."),
    Option(["--layout"], default="oj", metavar="oj|kattis", help="Test set: how to name the files."),
]


@click.command(params=[*MAZE_OPTIONS, *SET_OPTIONS])
@click.argument("kind", default="perfect", metavar="[KIND|PROBLEM]", help="What to make; by default, perfect.")
@click.option("--seed", default="0", metavar="N", help="The same seed gives the same result.")
@click.option("--out", "-o", metavar="PATH", help="A .txt, .map, .npy, .png, .gif or .bmp; a test set's folder.")
def generate(kind: str, seed: str, out: str | None, **values: Any) -> None:
    """Make a maze, or a contest problem's test inputs with their answers.

    A maze is printed as text, unless --out names a file. A .map holds only the walls, so a warning
    gives the flags that gridway solve needs for it. A test set never overwrites a file.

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
    """
    name, number, flags = kind.strip().lower(), read_count(seed, "--seed"), SimpleNamespace(**values)
    if name in PROBLEMS:
        _refuse_given(MAZE_OPTIONS, values, f"is for a maze, and {name} is a problem")
        _make_test_set(name, number, flags, out)
        return
    from gridway.generate import KINDS

    if name not in KINDS:
        choices = f"a kind from {', '.join(KINDS)}, or a problem from {', '.join(PROBLEMS)}"
        raise ArgumentError(f"cannot generate {shown(kind)}; choose {choices}")
    _refuse_given(SET_OPTIONS, values, f"is for a test set; name a problem from {', '.join(PROBLEMS)}")
    _make_maze(name, number, flags, out)


def _refuse_given(options: list[Option], values: dict[str, Any], reason: str) -> None:
    for option in options:
        if (value := values[option.name]) not in (None, option.default):
            raise ArgumentError(f"--{'un' * (value is False)}{option.name} {reason}")


def _make_maze(kind: str, seed: int, flags: SimpleNamespace, out: str | None) -> None:
    from gridway.generate import maze, save
    from gridway.generate._saving import text_file, writer_for

    file = None if out == "-" else out
    if file is not None:
        writer_for(file)  # A bad name is refused before the work.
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
    elif unsaid := save(made, file):
        source = f"./{file}" if file.startswith("-") else file
        command = shell.join(["gridway", "solve", source, *_solve_flags(unsaid)])
        warn(f"the format leaves something out; to read it back, run: {command}")


def _read_size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"([0-9]{1,12})(?:\s*[x×, ]\s*([0-9]{1,12}))?", text.strip().lower())):
        raise refusal("--size", "ROWSxCOLS like 21x41, or the side of a square", text)
    # 1,000 might be a thousand or two sides.
    if (sides[2] or "").startswith("0") and "," in text:
        raise refusal("--size", "numbers with no comma in them", text)
    return int(sides[1]), int(sides[2] or sides[1])


def _solve_flags(unsaid: dict[str, Any]) -> list[str]:
    """The flags of `gridway solve` for some keywords of `load`."""
    flags = []
    if "moves" in unsaid:
        flags += ["--moves", unsaid["moves"]]
    if "start" in unsaid:
        flags += ["--start", _cells(unsaid["start"]), "--goal", _cells(unsaid["exits"])]
    for stop in unsaid.get("via", []):
        flags += ["--via", _cells(stop)]
    for role in ("key", "door"):
        for name, cells in unsaid.get(f"{role}s", {}).items():
            flags += [f"--{role}", f"{name}={_cells(cells)}"]
    return flags


def _cells(cells: Ints) -> str:
    return "/".join(f"{row},{col}" for row, col in cells.tolist())


def _make_test_set(name: str, seed: int, flags: SimpleNamespace, out: str | None) -> None:
    from gridway.problems._test_sets import LAYOUTS, usual_count, write_set

    if (layout := flags.layout.strip().lower()) not in LAYOUTS:
        raise refusal("--layout", " or ".join(LAYOUTS), flags.layout)
    if out in ("", "-"):
        raise refusal("--out", "a folder for a test set", out or "")
    problem = problem_named(name)
    total = usual_count(problem) if flags.count is None else read_count(flags.count, "--count", least=1)
    with progress(name, total) as advance:
        folder = write_set(problem, out, LAYOUTS[layout], total, seed, advance)
    print(printable(f"{counted(total, 'input')} with answers in {folder}"))
