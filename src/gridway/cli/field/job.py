"""The settings and the summary of one run of `gridway field`."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.base.errors import ArgumentError
from gridway.cli.field.outputs import Outputs
from gridway.cli.field.snapping import OpenCells
from gridway.cli.field.sources import SnappedSource, Sources, locate_points, on_open_cells, report_moves
from gridway.cli.messages import blaming
from gridway.cli.solve.rule_flags import RuleFlags
from gridway.formats.geo.crs import system_of
from gridway.formats.geo.points import Points, read_points_file
from gridway.formats.loading import PictureOptions, WorldOptions
from gridway.puzzle.frame import Frame
from gridway.puzzle.origin import UNIT_SYMBOLS

NO_SOURCES = "pass --sources FILE or --start ROW,COL"


class FieldSummary(NamedTuple):
    shape: tuple[int, ...]
    sources: Ints
    snapped: list[SnappedSource]
    reached: int
    farthest: float


@dataclass(frozen=True)
class FieldJob:
    file: str
    format: str | None
    rules: RuleFlags
    world: WorldOptions
    picture: PictureOptions
    lines: tuple[int, int] | None
    sources_file: str | None
    snap: bool
    limit: float | None
    jobs: int
    scheduler: str | None
    outputs: Outputs

    def points(self, frame: Frame | None) -> Points | None:
        """Return the points of --sources or --start, or None if neither was given."""
        if (name := self.sources_file) is not None:
            with blaming(name), open(0 if name == "-" else name, "rb", closefd=name != "-") as file:
                return read_points_file(file, has_crs=bool(frame and frame.crs))
        if starts := self.rules.keywords.get("start"):
            if len(set(map(len, starts))) > 1:
                raise ArgumentError("each --start must have the same number of coordinates")
            if not np.isfinite(values := np.array(starts, float)).all():
                raise ArgumentError("--start takes finite numbers")
            return Points(values, "xy" if self.world.metres else "cells")
        return None

    def locate(self, frame: Frame | None, shape: tuple[int, ...], repeated: int) -> Sources | None:
        """Locate the sources on the map. `shape` does not include the `repeated` columns."""
        if (points := self.points(frame)) is None:
            return None
        with self._blaming_sources():
            return locate_points(points, frame, shape, repeated)

    def place(
        self, sources: Sources, shape: tuple[int, ...], open_cells: OpenCells | Mask, unit: str
    ) -> tuple[Ints, list[SnappedSource]]:
        with self._blaming_sources():
            cells, snapped = on_open_cells(sources, shape, open_cells, snap=self.snap)
        report_moves(sources, snapped, unit)
        return cells, snapped

    def snap_unit(self, frame: Frame | None, unit: str) -> str:
        """Return the unit in which to report --snap distances. `unit` is the frame's unit."""
        if "spacing" in self.rules.keywords:
            return "units"
        return "cells" if frame is None else "m" if system_of(frame.crs).is_global else UNIT_SYMBOLS[unit]

    def _blaming_sources(self) -> AbstractContextManager[None]:
        return blaming(self.sources_file or self.file)
