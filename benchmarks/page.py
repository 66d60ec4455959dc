"""Keeps the tables in results.md, and makes the summaries and the chart from them."""

import re
from pathlib import Path
from statistics import geometric_mean, median

import matplotlib
from matplotlib.figure import Figure

from benchmarks.tables import MEAN, SPEEDUP, figure, table

ROOT = Path(__file__).resolve().parents[1]
RESULTS = ROOT / "benchmarks" / "results.md"
CHART = ROOT / "docs" / "images" / "benchmark.svg"
# The suites in the table of peers, and their columns' names.
PEER_COLUMNS = {"orthogonal": "4-way", "octile": "octile", "knight": "knight", "costs": "over costs", "field": "field"}
# The README shows these, and then the comparisons with the lowest speed-ups.
HEADLINES = ["4-way paths", "Octile paths", "Paths over costs", "Distance fields", "Cost distance", "Puzzles"]
WEAKEST_SHOWN = 5
WRONG = " (wrong answers)"
SECONDS = {"µs": 1e-6, "ms": 1e-3, "s": 1}

# Speed-ups as they are written, by a suite's title and then by row.
Speedups = dict[str, dict[str, str]]


def heading(suite: str, docstring: str) -> str:
    title, _, method = docstring.strip().partition("\n")
    return f"## {title.removesuffix('.')}\n\nSuite `{suite}`: {method.strip()}"


def write(suite: str, section: str) -> None:
    """Replace a suite's section of the results, or add it, and update the summaries and the chart."""
    introduction, *old = re.split(r"(?m)^(?=## )", RESULTS.read_text(encoding="utf-8"))
    sections = {re.findall(r"Suite `(\w+)`", text)[0]: text for text in old} | {suite: section}
    _replace(RESULTS, "\n\n".join(text.strip() for text in (introduction, *sections.values())) + "\n")
    groups = dict(_speedups(part) for text in sections.values() for part in _parts(text) if f"| {SPEEDUP} |" in part)
    speedups = {title: [_number(rows[name]) for name in rows if name != MEAN] for title, rows in groups.items()}
    _fill(RESULTS, "summary", _summary(speedups))
    _fill(RESULTS, "peers", _peer_table(sections))
    _fill(ROOT / "README.md", "summary", _summary(_headlines(speedups)))
    if groups:
        _draw(groups)


def _replace(file: Path, text: str) -> None:
    draft = file.with_suffix(".tmp")
    draft.write_text(text, encoding="utf-8")
    draft.replace(file)


def _parts(section: str) -> list[str]:
    """A section, split at its subheadings. Each part is a line of the summary."""
    return re.split(r"(?m)^#(?=## )", section)


def _speedups(section: str) -> tuple[str, dict[str, str]]:
    """A section's title, marked if an answer was wrong, and its first column of speed-ups."""
    title, *blocks = section.strip().removeprefix("## ").split("\n\n")
    first = next(block for block in blocks if f"| {SPEEDUP} |" in block)
    header, *rows = _rows(first)
    if "**wrong" in first:
        title += WRONG
    return title, {row[0]: speedup for row in rows if (speedup := row[header.index(SPEEDUP)])}


def _rows(markdown: str) -> list[list[str]]:
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in markdown.splitlines() if line[1] != "-"]


def _peer_table(sections: dict[str, str]) -> str:
    columns = [_against_each_peer(sections[suite]) for suite in PEER_COLUMNS]
    peers = dict.fromkeys(peer for column in columns for peer in column)
    rows = [[peer, *(f"{figure(column[peer])}×" if peer in column else "" for column in columns)] for peer in peers]
    return table(["times faster than", *PEER_COLUMNS.values()], rows)


def _against_each_peer(section: str) -> dict[str, float]:
    """The mean speed-up over each library, at whichever of its settings is fastest on each map."""
    _, (_, *ours), *theirs = _rows(next(block for block in section.split("\n\n") if block.startswith("| query")))
    settings: dict[str, list[list[float]]] = {}
    for label, *cells in theirs:
        speedups = [_seconds(cell) / _seconds(our) for cell, our in zip(cells, ours, strict=True)]
        settings.setdefault(label.split()[0], []).append(speedups)
    return {peer: geometric_mean(map(min, zip(*rows, strict=True))) for peer, rows in settings.items()}


def _seconds(cell: str) -> float:
    amount, unit, *_ = cell.split()
    return _number(amount) * SECONDS[unit]


def _number(speedup: str) -> float:
    return float(speedup.rstrip("×").replace(",", ""))


def _headlines(speedups: dict[str, list[float]]) -> dict[str, list[float]]:
    best_known = [title for title in speedups if title.removesuffix(WRONG) in HEADLINES]
    weakest = sorted(speedups, key=lambda title: min(speedups[title]))[:WEAKEST_SHOWN]
    return {title: speedups[title] for title in [*best_known, *reversed(weakest)]}


def _summary(speedups: dict[str, list[float]]) -> str:
    """The median, since one case that needs no search would inflate a mean."""
    rows = [[title, *(f"{figure(f(values))}×" for f in (min, median, max))] for title, values in speedups.items()]
    return table(["times faster", "worst case", "median", "best case"], rows)


def _fill(page: Path, name: str, content: str) -> None:
    place = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- /{name} -->)", re.DOTALL)
    _replace(page, place.sub(lambda _: f"\n{content}\n\n", page.read_text(encoding="utf-8")))


def _draw(groups: Speedups) -> None:
    """A bar for each row, which runs right from 1× for a win and left for a loss."""
    sizes = [len(rows) + 1 for rows in groups.values()]
    chart = Figure(figsize=(8, 0.2 * sum(sizes) + 0.25 * len(sizes) + 0.6), layout="constrained")
    panels = chart.subplots(len(groups), sharex=True, height_ratios=sizes, squeeze=False)[:, 0]
    for axes, (title, rows) in zip(panels, groups.items(), strict=True):
        values = [_number(text) for text in rows.values()]
        colours = [
            "#c2410c" if value < 1 else "#12436d" if name == MEAN else "#5b9bd0"
            for name, value in zip(rows, values, strict=True)
        ]
        axes.barh(list(rows), [value - 1 for value in values], left=1, height=0.7, color=colours)
        for place, (value, text) in enumerate(zip(values, rows.values(), strict=True)):
            axes.text(max(value, 1) * 1.06, place, text, va="center", size=8)
        axes.axvline(1, color="#444444", linewidth=0.8)
        axes.set(xscale="log", ylim=(len(rows) - 0.4, -0.6), xmargin=0.1)
        axes.set_title(title, loc="left", size=10, weight="bold")
        axes.tick_params(which="both", length=0, labelsize=8)
        axes.spines[:].set_visible(False)
        axes.grid(axis="x", color="#e5e5e5")
        axes.set_axisbelow(True)
    panels[-1].xaxis.set_major_formatter("{x:g}×")
    panels[-1].xaxis.set_minor_formatter("")
    panels[-1].set_xlabel("the fastest peer's time divided by gridway's", size=9)
    CHART.parent.mkdir(exist_ok=True)
    # Without a date and random ids, the same figures give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "gridway"}):
        chart.savefig(CHART, metadata={"Date": None})
