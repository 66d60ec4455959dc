"""Figures as Markdown."""

from collections.abc import Iterable, Sequence
from statistics import geometric_mean

from benchmarks.race import Race, Result

SPEEDUP = "speed-up"
MEAN = "geometric mean"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def figure(value: float) -> str:
    """Three significant digits, or all of the whole part."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{figure(seconds * 1e6)} µs"
    return f"{figure(seconds * 1e3)} ms" if seconds < 1 else f"{figure(seconds)} s"


def verdict(target: str, met: bool, right: bool = True) -> str:
    """The text of a target's cell. A wrong answer meets no target."""
    if not right:
        return f"{target}: **wrong answer**"
    return f"{target}: {'met' if met else '**missed**'}"


def race_tables(races: Sequence[Race], each: float | Sequence[float] | None = None, mean: float | None = None) -> str:
    """Show gridway against the fastest peer, and below that every entrant.

    Args:
        races: One for each row.
        each: The speed-up that every row must reach, or one for each row.
        mean: The speed-up that the geometric mean must reach.
    """
    targets = each if isinstance(each, Sequence) else [each] * len(races)
    rows = [
        [race.name, _time(race.ours), race.rival.label, _time(race.rival), *_score([race], target)]
        for race, target in zip(races, targets, strict=True)
    ]
    if mean is not None:
        rows.append([MEAN, "", "", "", *_score(races, mean)])
    summary = table(["work", "gridway", "fastest peer", "its time", SPEEDUP, "target"], rows)
    return f"{summary}\n\n{_every_entrant(races)}"


def _score(races: Sequence[Race], target: float | None) -> list[str]:
    speedup = geometric_mean(race.speedup for race in races)
    right = not any(race.ours.wrong for race in races)
    return [
        f"{figure(speedup)}×",
        "" if target is None else verdict(f"{target:g}×", speedup >= target, right),
    ]


def _every_entrant(races: Sequence[Race]) -> str:
    columns = [{result.label: result for result in (race.ours, *race.peers)} for race in races]
    labels = dict.fromkeys(label for column in columns for label in column)
    rows = [[label, *(_times(column[label]) if label in column else "" for column in columns)] for label in labels]
    corner = "time" if races[0].ours.build is None else "query (build)"
    return table([corner, *(race.name for race in races)], rows)


def _time(result: Result) -> str:
    return duration(result.seconds) + (f" **wrong on {result.wrong}**" if result.wrong else "")


def _times(result: Result) -> str:
    return _time(result) + ("" if result.build is None else f" ({duration(result.build)})")
