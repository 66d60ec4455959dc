"""A fleet's plan as a still picture and as an animation, judged by where the agents' colours are."""

import pickle

import numpy as np
import pytest
from PIL import Image, ImageSequence

import gridway as gw
from gridway.render import palette
from gridway.render.output.fleet_gif import LONGEST_SIDE, MAX_FRAMES
from gridway.render.scene.fleet import MAX_ROUTES, PREFERRED_CELL
from gridway.render.scene.layout import PanelLayout

GRIDS = {
    "square": gw.Grid(walls=np.zeros((4, 6))),
    "hex": gw.Grid(walls=np.zeros((4, 6)), moves="hex", wrap=True),
    "wrapped": gw.Grid(walls=np.zeros((4, 6)), moves="king", wrap=True),
    "knight": gw.Grid(walls=np.zeros((4, 6)), moves="knight"),
    "deep": gw.Grid(walls=np.zeros((3, 3, 4))),
}


def plan_on(grid, agents=3):
    cells = np.argwhere(~grid.walls)
    return grid.fleet(cells[:agents], cells[::-1][:agents], improve=0)


def colours_at(image, grid, cells, aside=0.27):
    """Inside each cell's disc, and clear of its number."""
    layout, image = PanelLayout(grid, None, LONGEST_SIDE, preferred_zoom=PREFERRED_CELL), image.convert("RGB")
    return ["#" + bytes(image.getpixel((int(x + aside * layout.cell), int(y)))).hex() for x, y in layout.centres(cells)]


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_a_gif_has_each_agent_on_its_cell_at_each_tick(grid, tmp_path):
    plan = plan_on(grid)
    gw.draw(grid, plan).save(tmp_path / "plan.gif")
    with Image.open(tmp_path / "plan.gif") as animation:
        frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(animation)]
    tick = 0
    for frame in frames:
        tick += tick <= plan.makespan and colours_at(frame, grid, plan.cells[:, tick]) == list(palette.AGENTS[:3])
    assert tick == plan.makespan + 1


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_a_still_picture_has_the_starts_and_goals(grid, tmp_path):
    plan = plan_on(grid)
    pickle.loads(pickle.dumps(gw.draw(grid, plan))).save(tmp_path / "plan.png")
    with Image.open(tmp_path / "plan.png") as still:
        assert colours_at(still, grid, plan.cells[:, 0], -0.27) == list(palette.AGENTS[:3])
        assert colours_at(still, grid, plan.cells[:, -1]) == [palette.PAPER] * 3


def test_a_wrapped_step_draws_no_line_across_the_grid(tmp_path):
    grid = gw.Grid(walls=np.zeros((1, 7)), wrap=(False, True))
    gw.draw(grid, grid.fleet([(0, 1)], [(0, 5)])).save(tmp_path / "plan.png")
    with Image.open(tmp_path / "plan.png") as still:
        colours = colours_at(still, grid, np.array([(0, 0), (0, 3), (0, 6)]))
    assert colours == [palette.AGENTS[0], palette.FLOOR, palette.AGENTS[0]]


@pytest.mark.parametrize("agents", [0, MAX_ROUTES, MAX_ROUTES + 1])
def test_a_large_fleet_gets_a_heat_map(agents, tmp_path):
    grid = gw.Grid(walls=np.zeros((10, 10)))
    gw.draw(gw.Maze(grid, (0, 0), [(1, 1)]), plan_on(grid, agents)).save(tmp_path / "plan.svg")
    assert ("times entered" in (tmp_path / "plan.svg").read_text()) == (agents > MAX_ROUTES)


@pytest.mark.parametrize("ticks", [0, 1, 1500])
def test_a_gif_of_any_length(ticks, tmp_path):
    grid = gw.Grid(walls=np.zeros((1, ticks + 1)))
    gw.draw(grid, grid.fleet([(0, 0)], [(0, ticks)])).save(tmp_path / "plan.gif")
    with Image.open(tmp_path / "plan.gif") as animation:
        assert min(ticks, MAX_FRAMES // 2) < animation.n_frames <= MAX_FRAMES


def test_agents_on_planes_that_are_not_shown(tmp_path):
    grid = gw.Grid(walls=np.zeros((70, 1, 2)))
    picture = gw.draw(grid, grid.fleet([(0, 0, 0)], [(12, 0, 1)]))
    picture.save(tmp_path / "plan.gif")
    picture.save(tmp_path / "plan.svg")
    assert "64 of 70 planes" in (tmp_path / "plan.svg").read_text()


def test_bad_arguments_are_refused():
    grid = GRIDS["square"]
    plan = plan_on(grid)
    for other in (GRIDS["deep"], gw.Grid(walls=[[0]])):
        with pytest.raises(gw.ArgumentError, match="the plan does not fit"):
            gw.draw(other, plan)
    for more in ({"field": grid.field((0, 0))}, {"visible": grid.walls}):
        with pytest.raises(gw.ArgumentError, match="field or visible"):
            gw.draw(grid, plan, **more)


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_a_history_has_no_goals_and_no_cost(grid, tmp_path):
    cells = plan_on(grid).cells
    as_array, as_list = gw.draw(grid, cells), gw.draw(grid, list(cells.swapaxes(0, 1)))
    for picture, name in (as_array, "array"), (pickle.loads(pickle.dumps(as_list)), "list"):
        for suffix in "svg", "gif", "html":
            picture.save(tmp_path / f"{name}.{suffix}")
    for suffix in "svg", "gif", "html":
        assert (tmp_path / f"array.{suffix}").read_bytes() == (tmp_path / f"list.{suffix}").read_bytes()
    text = (tmp_path / "list.svg").read_text()
    assert f"3 agents, {cells.shape[1] - 1} ticks" in text and "goal" not in text and "cost" not in text
    with Image.open(tmp_path / "list.gif") as animation:
        assert colours_at(animation, grid, cells[:, 0]) == list(palette.AGENTS[:3])
        assert not {palette.PAPER, *palette.AGENTS} & set(colours_at(animation, grid, cells[:, -1]))


@pytest.mark.parametrize(
    ("history", "message"),
    [
        (np.array([[(0, 0), (3, 3)], [(0, 1), (3, 4)]]), "agent 0 goes further than one move at tick 1"),
        ([[(0, 0), (0, 0)]], "share a cell at tick 0"),
        ([], "a history is"),
        ([(0, 0), (0, 1)], "a history is"),
        (np.zeros((2, 0, 2), int), "a history is"),
        (np.zeros((1, 1, 3), int), "a history is"),
        ([[(0, 0)], [(0, 1), (1, 1)]], "ragged"),
        ([[(0, -1)]], "outside"),
        ([[(0, 0.5)]], "whole numbers"),
    ],
)
def test_bad_histories(history, message):
    with pytest.raises(gw.GridwayError, match=message):
        gw.draw(GRIDS["square"], history)
