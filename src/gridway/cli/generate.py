"""`gridway generate`: a seeded maze, or a contest problem's test set."""

import re
import shlex
import sys
from dataclasses import dataclass, fields
from typing import Annotated, Any

from typer import Argument, Option

from gridway.base.arrays import Ints
from gridway.base.errors import ArgumentError
from gridway.base.wording import counted, shown
from gridway.cli.groups import with_groups
from gridway.cli.messages import printable, warn
from gridway.cli.options import read_amount, read_count, refusal
from gridway.cli.progress import progress
from gridway.cli.rules import Once
from gridway.problems.registry import PROBLEMS


@dataclass(frozen=True)
class MazeFlags:
    """What a maze is to be like."""

    size: Annotated[str, Option(metavar="ROWSxCOLS", help="With the outer wall; one number is a square.")] = "21x41"
    lever: Annotated[bool, Option("--lever", help="Add a lever, to be pulled before the exit.")] = False
    keys: Annotated[str, Option(metavar="N", help="Add keys and doors, in an order that can be solved.")] = "0"
    solvable: Annotated[bool, Option("--solvable/--unsolvable", help="Whether there is a route.")] = True
    density: Annotated[Once, Option(metavar="CHANCE", help="noise, caves: that a cell begins as a wall.")] = None
    loops: Annotated[Once, Option(metavar="CHANCE", help="braided: that a dead end is opened.")] = None


@dataclass(frozen=True)
class SetFlags:
    """What a test set is to be like."""

    count: Annotated[Once, Option(metavar="N", help="Test set: how many inputs in all.")] = None
    layout: Annotated[str, Option(metavar="oj|kattis", help="Test set: how to name the files.")] = "oj"


@with_groups
def generate(
    maze_flags: MazeFlags,
    set_flags: SetFlags,
    kind: Annotated[str, Argument(metavar="[KIND|PROBLEM]", help="What to make.")] = "perfect",
    seed: Annotated[str, Option(metavar="N", help="The same seed gives the same result.")] = "0",
    out: Annotated[
        Once, Option("--out", "-o", metavar="PATH", help="A .txt, .map, .npy, .png, .gif or .bmp; a test set's folder.")
    ] = None,
) -> None:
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
    name, number = kind.strip().lower(), read_count(seed, "--seed")
    if name in PROBLEMS:
        _refuse_given(maze_flags, f"is for a maze, and {name} is a problem")
        _make_test_set(name, number, set_flags, out)
        return
    from gridway.generate import KINDS

    if name not in KINDS:
        choices = f"a kind from {', '.join(KINDS)}, or a problem from {', '.join(PROBLEMS)}"
        raise ArgumentError(f"cannot generate {shown(kind)}; choose {choices}")
    _refuse_given(set_flags, f"is for a test set; name a problem from {', '.join(PROBLEMS)}")
    _make_maze(name, number, maze_flags, out)


def _refuse_given(flags: MazeFlags | SetFlags, reason: str) -> None:
    for field in fields(flags):
        if (value := getattr(flags, field.name)) != field.default:
            raise ArgumentError(f"--{'un' * (value is False)}{field.name} {reason}")


def _make_maze(kind: str, seed: int, flags: MazeFlags, out: str | None) -> None:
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
        command = shlex.join(["gridway", "solve", source, *_solve_flags(unsaid)])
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


def _make_test_set(problem: str, seed: int, flags: SetFlags, out: str | None) -> None:
    from gridway.problems._sets import LAYOUTS, usual_count, write_set

    if (layout := flags.layout.strip().lower()) not in LAYOUTS:
        raise refusal("--layout", " or ".join(LAYOUTS), flags.layout)
    if out in ("", "-"):
        raise refusal("--out", "a folder for a test set", out or "")
    total = usual_count(problem) if flags.count is None else read_count(flags.count, "--count", least=1)
    with progress(problem, total) as advance:
        folder = write_set(problem, out, LAYOUTS[layout], total, seed, advance)
    print(printable(f"{counted(total, 'input')} with answers in {folder}"))
