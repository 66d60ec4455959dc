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


def checked(name: str, right: bool) -> str:
    """A row's name, marked if gridway's answer was wrong."""
    return name if right else f"{name} **wrong answer**"


def race_tables(races: Sequence[Race], mean: bool = False) -> str:
    """Show gridway against the fastest peer, with the geometric mean if asked, and below that every entrant."""
    rows = [
        [race.name, _time(race.ours), race.fastest_peer.label, _time(race.fastest_peer), f"{figure(race.speedup)}×"]
        for race in races
    ]
    if mean:
        rows.append([MEAN, "", "", "", f"{figure(geometric_mean(race.speedup for race in races))}×"])
    summary = table(["work", "gridway", "fastest peer", "its time", SPEEDUP], rows)
    return f"{summary}\n\n{_every_entrant(races)}"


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
