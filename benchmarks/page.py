"""Keeps the figures in docs/benchmark.md, and draws the chart from that page."""

import re
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from benchmarks.tables import MEAN, SPEEDUP

PAGE = Path(__file__).resolve().parents[1] / "docs" / "benchmark.md"
CHART = PAGE.parent / "images" / "benchmark.svg"
_SECTION = re.compile(r"^## ([^\n]+)\n(?:(?!^## ).)*?<!-- (\w+) -->(.*?)<!-- /\2 -->", re.MULTILINE | re.DOTALL)


def write(suite: str, tables: str) -> None:
    """Replace a suite's tables on the page, and draw the chart again."""
    opening, closing = f"<!-- {suite} -->", f"<!-- /{suite} -->"
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(opening)
    _, found, after = rest.partition(closing)
    if not found:
        raise SystemExit(f"{PAGE} has no place for the tables: add {opening} and {closing}")
    page = f"{before}{opening}\n\n{tables}\n\n{closing}{after}"
    draft = PAGE.with_suffix(".tmp")
    draft.write_text(page, encoding="utf-8")
    draft.replace(PAGE)
    if groups := _speedups(page):
        _draw(groups)


def _speedups(page: str) -> dict[str, dict[str, str]]:
    """Read the speed-up column of each section's first table, by heading and then by row."""
    groups = {}
    for heading, _, tables in _SECTION.findall(page):
        lines = tables.strip().split("\n\n")[0].split("\n")
        header, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
        if SPEEDUP in header:
            groups[heading] = {row[0]: row[header.index(SPEEDUP)] for row in rows[1:]}
    return groups


def _draw(groups: dict[str, dict[str, str]]) -> None:
    """A bar for each row, which runs right from 1× for a win and left for a loss."""
    sizes = [len(rows) + 1 for rows in groups.values()]
    chart = Figure(figsize=(8, 0.2 * sum(sizes) + 0.25 * len(sizes) + 0.6), layout="constrained")
    panels = chart.subplots(len(groups), sharex=True, height_ratios=sizes, squeeze=False)[:, 0]
    for axes, (heading, rows) in zip(panels, groups.items(), strict=True):
        values = [float(text.rstrip("×").replace(",", "")) for text in rows.values()]
        colours = [
            "#c2410c" if value < 1 else "#12436d" if name == MEAN else "#5b9bd0"
            for name, value in zip(rows, values, strict=True)
        ]
        axes.barh(list(rows), [value - 1 for value in values], left=1, height=0.7, color=colours)
        for place, (value, text) in enumerate(zip(values, rows.values(), strict=True)):
            axes.text(max(value, 1) * 1.06, place, text, va="center", size=8)
        axes.axvline(1, color="#444444", linewidth=0.8)
        axes.set(xscale="log", ylim=(len(rows) - 0.4, -0.6), xmargin=0.1)
        axes.set_title(heading, loc="left", size=10, weight="bold")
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
