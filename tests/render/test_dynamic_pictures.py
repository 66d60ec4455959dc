"""Pictures of waits, slides, hazards and fireproof cells."""

import numpy as np
import pytest
from PIL import Image

import gridway as gw
from gridway.render import palette
from gridway.render.output.gif import _stages
from gridway.render.output.page.contents import page_contents
from gridway.render.output.terminal import text_lines


def corridor(**rules):
    hazards = np.zeros((9, 1, 9), bool)
    hazards[1:3, 0, 0] = hazards[2:4, 0, 2] = True
    return gw.Maze.parse("S..__.D.E", gw.Legend(ice="_", fireproof="D"), hazards=hazards, wait=1, **rules)


@pytest.mark.slow
@pytest.mark.parametrize("moves", ["orthogonal", "hex", gw.Moves([(0, 1), (0, 9)])])
def test_each_kind_of_picture_shows_them(moves, tmp_path):
    maze = corridor(moves=moves, rule=gw.Rule(lambda state, *_: (state, 0)))
    path = maze.solve()
    for suffix in ("png", "svg", "gif"):
        gw.draw(maze, path).save(tmp_path / f"maze.{suffix}")
    gw.draw(maze, path, maze.field()).save(tmp_path / "heat.png")
    for name in ("maze.png", "maze.gif"):
        with Image.open(tmp_path / name) as image:
            colours = {colour for _, colour in image.convert("RGB").getcolors(2**24)}
        assert {palette.rgb(tint) for tint, _ in palette.SURFACES.values()} <= colours
    svg = (tmp_path / "maze.svg").read_text(encoding="utf-8")
    assert [name for name in ("wait", "end of slide", "ice", "fireproof", "hazard") if f">{name}<" not in svg] == []


def test_the_terminal_shows_them():
    def lines(maze, path):
        return ["".join(text for text, _ in line) for line in text_lines(maze, path)]

    assert lines(corridor(), corridor().solve()) == ["Sw→→→→→→E", "w wait"]
    assert lines(corridor(), None) == ["S.h__.D.E", "h hazard  _ ice  D fireproof"]


def test_the_page_keeps_the_rules_or_says_that_it_does_not():
    page = page_contents(corridor(), None, None, None)
    assert (page["field"]["ruled"], page["meaning"]["caveat"]) == (True, "")
    assert set(page["surfaces"]) == {"hazard", "ice", "fireproof"}
    page = page_contents(corridor(), None, corridor().grid.field((0, 0)), None)
    assert page["meaning"]["caveat"].endswith("ignore hazards and slides.")


RULED = {
    "a locked door": (gw.Maze.parse("S.A.E#a", gw.Legend(keys="a", doors="A")), np.inf),
    "a key": (gw.Maze.parse("a.S.AE", gw.Legend(keys="a", doors="A")), 7),
    "turns": (gw.Maze.parse("S.\n.E", turn_cost=5), 7),
    "a deadline": (gw.Maze.parse("S.E\n...", deadlines=[[9, 0, 9], [9, 9, 9]]), 4),
    "breaks": (gw.Maze.parse("S#E", breaks=1), 2),
}


@pytest.mark.parametrize(("maze", "cost"), RULED.values(), ids=RULED)
def test_by_default_a_page_and_a_gif_show_distances_under_the_rules(maze, cost, tmp_path):
    path, goal = maze.solve(), tuple(maze.exits[0])
    page = page_contents(maze, path, None, None)
    assert page["field"] == page_contents(maze, path, maze.field(), None)["field"]
    assert page["meaning"]["caveat"] == "" and maze.field().distance[goal] == cost
    stages = list(_stages(maze, path, None))
    assert sum(stage.distance[tuple(path.cells[stage.last]) if path else goal] for stage in stages) == cost
    gw.draw(maze, path).save(tmp_path / "animation.gif")


def test_distances_that_need_too_large_a_search_are_left_out(tmp_path):
    counting = gw.Rule(lambda steps, *_: (steps + 1, 0), start=0)
    maze = gw.Maze.parse("S.E#.", rule=counting)
    page = page_contents(maze, maze.solve(), None, None)
    assert page["field"] is None and "cannot be searched quickly" in page["meaning"]["measure"]
    gw.draw(maze, maze.solve()).save(tmp_path / "animation.gif")
    with Image.open(tmp_path / "animation.gif") as animation:
        assert animation.n_frames > 1
