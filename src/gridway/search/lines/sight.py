"""Line of sight and field of view between the centres of cells."""

from functools import partial

from gridway._kernels.lines.cone_sweeper import ConeSweeper
from gridway._kernels.lines.diagonal_sweep import visible_among_thin_walls
from gridway._kernels.lines.line_walk import are_in_sight
from gridway.base.arrays import Indices, Mask
from gridway.base.errors import ArgumentError
from gridway.model.cells import cells_at
from gridway.model.terrain import Terrain
from gridway.search.engine import Engine
from gridway.search.views.bit_planes import floor_bytes


def check_flat(terrain: Terrain, job: str, planar: bool = False) -> None:
    """Raise ArgumentError for a grid on which a straight line over square cells would be misleading."""
    if planar and terrain.walls.ndim != 2:
        raise ArgumentError(f"{job} needs a 2-D grid")
    if terrain.move_costs is not None:
        raise ArgumentError(f"{job} does not work on a grid with move_costs, such as one-way cells")
    if terrain.has_surface:
        raise ArgumentError(f"{job} does not work on a grid with {terrain.surface_name}")
    if not terrain.is_regular and (any(terrain.wrap) or terrain.moves.row_shift):
        raise ArgumentError(f"{job} does not work on a grid with {'wrap' if any(terrain.wrap) else 'hex moves'}")


def sees(engine: Engine, ones: Indices, others: Indices) -> Mask:
    check_flat(engine.base, "sees")
    return are_in_sight(engine.cells, cells_at(ones, engine.base.shape), cells_at(others, engine.base.shape))


def visible(engine: Engine, cell: int, radius: float) -> Mask:
    check_flat(engine.base, "visible", planar=True)
    if engine.cells.has_thin_walls:
        return visible_among_thin_walls(engine.cells, cell, radius)
    pool = engine.family.pool_of(
        ConeSweeper, lambda base: partial(ConeSweeper, floor_bytes(base.blocked), engine.base.shape)
    )
    searcher = pool.take(engine.cells)
    assert isinstance(searcher, ConeSweeper)
    mask = searcher.visible(cell, radius)
    pool.idle.append(searcher)
    return mask
