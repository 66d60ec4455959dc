"""The HTML page, used as a person would use it, in Chromium."""

import math
import re

import numpy as np
import oracle
import pytest
from chromium_page import SETTLE, by_touch
from drawn_mazes import with_origin
from PIL import Image
from processes import wait_until

import gridway as gw
from gridway.render import palette
from gridway.render.output.page import contents
from gridway.render.traced_line import TracedLine

pytestmark = pytest.mark.external

BEND = "S.#\n#..\n##E"
RING = "S....\n.###.\n....E"
PHONE, LAPTOP = (390, 844), (1366, 657)
SCREENS = [PHONE, (844, 340), (768, 1024), LAPTOP]


def ring():
    """A maze and its route, which crosses (0, 1) at step 1 and stops there at step 7."""
    maze = gw.Maze.parse(RING, via=[(0, 4), (0, 1), (0, 3)])
    return maze, maze.solve()


def random_world(shape, moves, seed=3):
    random = np.random.default_rng(seed)
    walls = random.random(shape) < 0.2
    walls[(0,) * len(shape)] = False
    return oracle.World(walls, random.integers(0, 9, shape), moves)


@pytest.mark.parametrize("moves", ["orthogonal", "king", "octile", "knight", "hex", [((0, 1), 0.1), ((1, -1), 2.5)]])
def test_the_mouse_reads_each_cell_under_it(show, moves):
    world = random_world((4, 4), moves)
    given = moves if isinstance(moves, str) else gw.Moves(*zip(*moves, strict=True))
    page = show(gw.Maze(gw.Grid(walls=world.walls, costs=world.costs, moves=given), (0, 0), []))
    expected = oracle.distances(world, [(0, 0)])
    assert len(expected) > 4
    top, left, height, width = page.box()
    size = width / (4.5 if moves == "hex" else 4)
    first = (height - world.place((3, 0))[0] * size) / 2
    for cell in world.cells():
        down, right = world.place(cell)
        # Well off the centre, where a hexagon reaches into the band of the next row.
        page.move_mouse(top + first + (down + 0.46) * size, left + (right + 0.5) * size)
        assert page.reading() == (cell, pytest.approx(expected.get(cell, math.inf), rel=1e-9))


def test_a_field_toward_goals_over_portals_and_edges(show):
    world = random_world((3, 7), "orthogonal")
    world.walls[2, 3] = False
    world.wrap, world.portals = (False, True), [((2, 3), (0, 0), 0.5)]
    grid = gw.Grid(walls=world.walls, costs=world.costs, wrap=world.wrap, portals=world.portals)
    page = show(gw.Maze(grid, None, []), grid.path((2, 3), (0, 0)), grid.field(toward=(0, 0)))
    assert page["measure"] == "The least cost to the goal."
    for cell in world.open_cells():
        page.go(cell)
        assert page.reading() == (cell, oracle.distance(world, [cell], [(0, 0)]))


def test_slices(show):
    world = random_world((3, 2, 2), "orthogonal")
    page = show(gw.Maze(gw.Grid(walls=world.walls, costs=world.costs), (0, 0, 0), []))
    expected = oracle.distances(world, [(0, 0, 0)])
    page.press("ArrowDown", "ArrowDown", "ArrowRight")
    for depth in (0, 1, 2, 2):
        assert page.reading() == ((depth, 1, 1), expected.get((depth, 1, 1), math.inf))
        assert page["slice"].startswith(f"Slice {depth} ")
        (colour,) = page.colours((2, 2), (0.3, 1.5))
        assert (colour == palette.WALL) == world.walls[depth, 0, 1]
        page.press("PageDown")


def test_users_text_stays_text(show):
    name = "</title></script><script>alert(1)</script><img src=x.png>&amp;$title<!--é迷.txt"
    key = "<!--<script>alert(2)</script><b>"
    maze = gw.Maze.parse("S<script>E", gw.Legend(keys="<s", doors=">t", floor="crip"))
    maze = maze.replace(keys=maze.keys | {key: (0, 3)})
    maze = with_origin(maze, name=name)
    page = show(maze, maze.solve())
    assert page.tab.title() == page.tab.text_content("h1") == name
    assert "key <" in page["legend"] and f"key {key}" in page["legend"] and f"key {key}" in page["events"]
    page.go((0, 3))
    assert f"key {key}" in page["details"]
    assert page.tab.locator("script").count() == 2 and page.tab.locator("img, b").count() == 0


def test_a_file_name_that_is_not_valid_unicode(show):
    maze = gw.Maze.parse(BEND)
    maze = with_origin(maze, name="a\udce9.txt")
    assert show(maze).tab.title() == "a\ufffd.txt"


def test_the_content_security_policy_blocks_other_content(show, tmp_path):
    page = show(gw.Maze.parse(BEND))
    Image.new("L", (1, 1)).save(tmp_path / "dot.png")
    assert not page.faults
    outcome = page.tab.evaluate(
        """() => new Promise((done) => {
            document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
            const report = (event) => done([event.type, "ran" in window]);
            Object.assign(new Image(), { onload: report, onerror: report, src: "dot.png" });
        })"""
    )
    assert outcome == ["error", False]

    def has_reported_both():
        page.tab.evaluate(SETTLE)  # Reports arrive only during a call to the browser.
        return sum("Content Security Policy" in fault for fault in page.faults) >= 2

    wait_until(has_reported_both)
    page.tab.goto("about:blank")  # Nothing more can now arrive from this page.
    page.faults.clear()


def test_keys_point_and_draw_the_route(show):
    page = show(gw.Maze.parse(BEND))
    before = page.pixels()
    for key, reading in [("Left", ((0, 0), 0)), ("Up", ((0, 0), 0)), ("Right", ((0, 1), 1)), ("Down", ((1, 1), 2))]:
        page.press(f"Arrow{key}")
        assert page.reading() == reading
    assert page["details"] == "2 steps"
    top, left, height, width = page.box()
    changed = (page.pixels() != before).any(axis=2)[top : top + height, left : left + width]
    assert changed[height // 6, width // 3] and not changed[height // 2, width * 5 // 6]
    page.press("Shift+ArrowRight", "Shift+ArrowUp")
    assert (page["cell"], page["distance"]) == ("(0, 2)", "Wall")
    page.go((3, 0))
    assert page["cell"] == "(0, 2)" and page.tab.locator("#go:invalid").count() == 1
    page.press("Escape", "Escape")
    assert page["distance"] == "" and np.array_equal(page.pixels(), before)


def test_layers_are_scrubbed_and_played(show):
    page = show(gw.Maze.parse(BEND))
    places = (0.5, 1.5), (1.5, 1.5), (1.5, 2.5)
    heat = page.colours((3, 3), *places)
    page.press("Home", ".", ".", ".", ",")
    assert page["layer-text"] == "Distance 2 · layer 3 of 5"
    assert page.colours((3, 3), *places) == [heat[0], palette.ORANGE, palette.FLOOR]
    page.press(*["Tab"] * 7, "ArrowRight")
    assert page["layer-text"].startswith("Distance 3") and page["distance"] == ""
    # Play may be over before the test can look, so the page notes each of the button's labels.
    page.tab.evaluate(
        """() => {
            window.labels = [];
            const note = (changes) => labels.push(...changes.map(({ addedNodes }) => addedNodes[0].textContent));
            new MutationObserver(note).observe(document.getElementById("play"), { childList: true });
        }"""
    )
    page.press("Space")
    wait_until(lambda: page.tab.evaluate("labels.length") >= 2)
    assert page.tab.evaluate("labels") == ["Pause", "Play"]
    page.tab.evaluate(SETTLE)
    assert page["layer-text"] == "Distance 4 · layer 5 of 5"
    page.press("h")
    assert page.colours((3, 3), *places) == [palette.FLOOR] * 3


def test_layers_are_those_of_the_field(show):
    grid = gw.Grid(walls=random_world((40, 40), "octile").walls, moves="octile")
    field = grid.field((0, 0), limit=45)
    page = show(gw.Maze(grid, None, []), None, field)
    assert page["layer-text"].endswith(f"of {len(field.layers())}") and "up to 45" in page["measure"]


def test_zoom_and_pan(show):
    page = show(gw.Maze.parse(BEND))
    fitted = top, left, height, width = page.box()
    page.press("+")
    assert page.box()[2:] == pytest.approx((height * 1.5, width * 1.5), abs=3)
    page.press("-", "a", "s")
    assert page.box()[0] < top and page.box()[1] > left
    page.press("0")
    assert page.box() == fitted
    page.move_mouse(top + 20, left + 20)
    page.tab.mouse.down()
    page.move_mouse(top + 50, left - 20)
    page.tab.mouse.up()
    page.move_mouse(top + 35, left + width / 2 - 40)
    assert page.reading() == ((0, 1), 1)
    page.tab.mouse.wheel(0, -200)
    wait_until(lambda: page.box()[3] > width * 1.5)  # Playwright does not wait for a wheel to take effect.
    page.move_mouse(top + 35, left + width / 2 - 39)
    assert page.reading() == ((0, 1), 1)
    page.tab.mouse.down()
    page.tab.mouse.up()
    page.move_mouse(5, 5)
    assert page.reading() == ((0, 1), 1)


def test_events_and_what_distances_leave_out(show):
    maze = gw.Maze.parse("a.S.AE", gw.Legend(keys="a", doors="A"), turn_cost=1)
    page = show(maze, maze.solve())
    page.go((0, 5))
    assert page.reading() == ((0, 5), 9) and page.tab.is_hidden("#caveat")
    page = show(maze, maze.solve(), maze.grid.field(maze.start))
    assert "route of cost 9 in 7 steps" in page["summary"]
    assert "ignore locked doors and the cost of turns" in page.tab.inner_text("#caveat")
    page.press("n", "n")
    assert page.reading() == ((0, 0), 2) and "key a" in page["details"]
    page.press("p", "p")
    assert page.reading() == ((0, 5), 3) and "step 7" in page["details"]
    assert page["details"].startswith("ignores locked doors and the cost of turns")
    page.tab.click("#events button:has-text('door a')")
    assert page["cell"] == "(0, 4)"
    assert show(gw.Maze.parse(BEND)).tab.is_hidden("#caveat")


@by_touch
@pytest.mark.parametrize("screen", SCREENS, ids=str)
def test_touch_works_on_every_screen_size(show, screen):
    page = show(*ring(), screen=screen)
    page.tab.tap("#layer-back")
    page.tab.tap("#layer-back")
    assert page["layer-text"] == "Distance 4 · layer 5 of 7"
    page.tab.tap("#layer-on")
    assert page["layer-text"] == "Distance 5 · layer 6 of 7"
    assert page.tab.locator("#layer").bounding_box()["width"] >= 160
    page.tab.tap("#events button:has-text('stop 2')")
    assert page["pinned"] == "Pinned (0, 1) · step 7"
    assert all(map(page.shows_whole, ["#map", "#pin", "#player"]))
    assert page.tab.locator("#map").bounding_box()["height"] >= screen[1] * 0.4
    sides = page.tab.locator("button, #go, #layer, #shown label, summary").evaluate_all(
        "(all) => all.filter((one) => one.offsetParent).map((one) => Math.min(one.offsetWidth, one.offsetHeight))"
    )
    assert len(sides) > 12 and min(sides) >= 44


@by_touch
def test_a_tap_pins_and_two_fingers_zoom(show):
    page = show(gw.Maze.parse(BEND), screen=PHONE)
    width = page.box()[3]
    page.tap(*page.spot((3, 3), (1, 2)))
    assert page.reading() == ((1, 2), 3) and page.tab.is_visible("#pin")
    page.tab.tap("#unpin")
    assert page["distance"] == "" and page.tab.is_hidden("#pin")
    screen = page.tab.context.new_cdp_session(page.tab)
    for kind, places in [("Start", [115, 275]), ("Move", [135, 255]), ("End", [])]:
        fingers = [{"id": finger, "x": x, "y": 300} for finger, x in enumerate(places)]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    assert page.box()[3] == pytest.approx(width * 0.75, abs=3) and page.tab.is_hidden("#pin")


def test_keys_scroll_the_panel(show):
    page = show(*ring(), screen=LAPTOP)
    assert not page.shows_whole("#keys dd")
    page.press("?")
    assert page.shows_whole("#keys dd")
    page.press("PageUp", "PageUp")
    assert page.shows_whole("#go") and not page.shows_whole("#keys dd")
    page.tab.focus("#layer-on")
    page.press("Tab", "End")
    wait_until(lambda: page.shows_whole("#keys dd"))


def test_space_plays_whatever_was_clicked(show):
    page = show(*ring())
    page.tab.evaluate("window.clicks = 0; addEventListener('click', () => clicks++)")
    for clicks, control in enumerate(["#zoom-in", "#show-route", "#events button >> nth=1", "summary"], 1):
        page.tab.click(control)
        page.press("Home", "Space")
        wait_until(lambda: not page["layer-text"].startswith("Distance 0"))
        assert page.tab.evaluate("clicks") == clicks
    page.tab.focus("#go")
    page.press("Home", "Tab", "Space")
    assert not page.tab.is_checked("#show-heat")


def test_an_event_shows_its_own_step(show):
    page = show(*ring())
    page.tab.click("#events button:has-text('stop 2')")
    assert page["details"].endswith("on the route at step 7 · also at step 1")
    assert page.tab.text_content("#events [aria-current]") == "stop 2step 7"
    page.go((0, 1))
    assert page["details"].endswith("on the route at steps 1 and 7")
    assert page.tab.locator("#events [aria-current]").count() == 0


def test_a_chosen_cell_is_pinned(show):
    page = show(gw.Maze.parse(BEND))
    y, x = page.spot((3, 3), (1, 1))
    for choose, cell in [(lambda: page.go((0, 1)), "(0, 1)"), (lambda: page.press("n"), "(0, 0)")]:
        choose()
        page.move_mouse(y, x)
        assert page["cell"] == cell and page.tab.inner_text("#pinned") == f"Pinned {cell}"
        assert (page.pixels()[..., :3] == palette.rgb(palette.BLUE)).all(axis=2).any()
        page.tab.click("#unpin")
        page.move_mouse(y, x + 1)
        assert page["cell"] == "(1, 1)" and page.tab.is_hidden("#pin")
        assert not (page.pixels()[..., :3] == palette.rgb(palette.BLUE)).all(axis=2).any()


def test_the_buttons_zoom_on_the_middle(show):
    page = show(gw.Maze.parse(BEND))
    middle, width = page.spot((3, 3), (1, 1)), page.box()[3]
    page.move_mouse(*page.spot((3, 3), (0, 2)))
    page.tab.click("#zoom-in")
    assert page.box()[3] == pytest.approx(width * 1.5, abs=3)
    assert page.spot((3, 3), (1, 1)) == pytest.approx(middle, abs=2)


def test_the_named_cell_keeps_up_with_a_map_that_keys_move(show):
    page = show(gw.Maze.parse(BEND))
    page.move_mouse(*page.spot((3, 3), (1, 1)))
    for key, cell in [("d", "(1, 2)"), ("w", "(0, 2)"), ("0", "(1, 1)"), ("ArrowLeft", "(1, 0)"), ("d", "(1, 0)")]:
        page.press(key)
        assert page["cell"] == cell


@pytest.mark.parametrize(
    ("start", "end", "wrap", "way"), [(1, 2, False, "down"), (1, 0, False, "up"), (0, 3, True, "up")]
)
def test_a_pin_survives_a_change_of_slice_and_climbs_have_a_direction(show, start, end, wrap, way):
    maze = gw.Maze(gw.Grid(walls=np.zeros((4, 1, 1)), wrap=(wrap, False, False)), (start, 0, 0), (end, 0, 0))
    page = show(maze, maze.solve())
    above, below = page.colours((1, 1), (0.4, 0.89), (0.6, 0.89))
    assert (above == palette.ROUTE, below == palette.ROUTE) == (way == "up", way == "down")
    page.go((start, 0, 0))
    assert page["details"].endswith(f"goes {way} to slice {end}")
    page.press("PageDown")
    assert page["slice"].startswith(f"Slice {start + 1} ") and page["cell"] == f"({start}, 0, 0)"
    assert page.tab.is_visible("#pin")


def test_an_unsolvable_maze_says_why(show):
    for maze in (gw.Maze.parse("S#E"), gw.Maze.parse("SAaE", gw.Legend(keys="a", doors="A"))):
        assert show(maze).tab.inner_text("#no-route") == f"No route. {maze.why_unsolvable()}"
    burning = gw.Maze.parse("S..EF", gw.Legend(fire="F"))
    assert show(burning)["reason"] == "The fire cuts off every route."


def test_no_route_is_claimed_only_with_proof(show, monkeypatch):
    solvable = gw.Maze.parse("S#E", breaks=1)
    for maze in (solvable, gw.Maze(solvable.grid, (0, 0), []), gw.Maze(solvable.grid, None, (0, 2))):
        assert show(maze).tab.is_hidden("#no-route")
    monkeypatch.setattr(contents, "QUICK_STATES", 1)
    too_hard = gw.Maze.parse("S......EF", gw.Legend(fire="F"))
    assert too_hard.solve() is None and show(too_hard).tab.is_hidden("#no-route")


def test_every_kind_of_mark_is_named(show):
    legend = gw.Legend(keys="a", doors="A", portals="1", collect="c", fire="F")
    maze = gw.Maze.parse("Sa1##1Ac#LE##F", legend, breaks=1)
    page = show(maze, maze.solve())
    for col, word in {
        0: "start",
        1: "key a",
        2: "portal",
        6: "door a",
        8: "broken wall",
        9: "lever",
        13: "fire",
    }.items():
        page.go((0, col))
        assert word in page["details"] and word in page["legend"]
    assert "lever" in page["events"] and "stop" not in page["events"] + page["legend"]
    assert "deadline 0" in page["details"] and page.tab.locator("#legend li").count() == 9
    assert "ignore the lever and cells to collect." in page["caveat"]
    page = show(gw.Maze(maze.grid, None, []), maze.grid.path((0, 0), (0, 10), closest=True))
    assert "short of the goal" in page["summary"] and "stops short" in page["legend"]


def test_a_wall_that_can_be_broken_still_shows(show):
    page = show(gw.Maze.parse("S#.#E", breaks=1))
    assert page.colours((1, 5), (0.5, 1.5)) == [palette.WALL]
    page.go((0, 1))
    assert page.reading() == ((0, 1), 1) and "wall" in page["details"]


def test_the_exit_behind_a_broken_wall_never_says_no_route(show, monkeypatch):
    maze = gw.Maze.parse("S.#.E", breaks=1)
    path, bare = maze.solve(), gw.Maze(maze.grid, None, [])
    page = show(maze, path)
    page.press("p")
    assert page.reading() == ((0, 4), 4) and "ignores" not in page["details"]
    for drawn in [(maze, path, maze.grid.field(maze.start)), (maze, None, maze.grid.field(maze.start)), (bare, path)]:
        page = show(*drawn)
        page.go((0, 4))
        assert page["distance"] == "Not reached" and page["details"].startswith("ignores breaking walls")
        assert page["pinned-reading"] == "Not reached · rules ignored" and "ignore breaking walls" in page["caveat"]
    monkeypatch.setattr(contents, "default_field", lambda maze: None)
    page = show(maze, path)
    page.press("p")
    assert page["distance"] == "Open" and "cannot be searched quickly" in page["measure"]


def test_a_distance_under_the_rules_says_what_it_still_ignores(show):
    maze = gw.Maze.parse("c.S#E#.", gw.Legend(collect="c"), breaks=1)
    page = show(maze, maze.solve())
    page.go((0, 4))
    assert page["distance"] == "2" and page["details"].startswith("ignores cells to collect")
    page.go((0, 6))
    assert (page["distance"], page["details"]) == ("No route", "")


def test_thin_walls_between_planes_are_said_to_be_hidden(show):
    plan = gw.Plan(np.array([[(0, 1, 0), (0, 1, 1)]]), 1)
    for other, note in [((1, 0, 0), ["Thin walls between planes are not shown."]), ((0, 0, 1), [])]:
        grid = gw.Grid(walls=np.zeros((2, 2, 2)), thin_walls=[((0, 0, 0), other)])
        for drawn in [(gw.Maze(grid, None, []),), (grid, plan)]:
            assert show(*drawn).tab.locator("#hidden-walls:visible").all_inner_texts() == note


def test_a_history_shows_no_goals(show):
    page = show(gw.Grid(walls=np.zeros((1, 3))), np.array([[(0, 0), (0, 1), (0, 2)]]))
    assert page["summary"].endswith("2 ticks") and page["layer-text"] == "Tick 0 of 2"
    assert not page.tab.locator("#show-goals").is_visible()


def test_a_bare_grid(show):
    grid = gw.Grid(walls=np.zeros((1, 4)))
    page = show(gw.Maze(grid, None, []))
    page.press("Space", "Home", "n", "ArrowLeft")
    assert "no distances" in page["measure"] and page["distance"] == "Open" and page.tab.is_hidden("#player")
    page = show(gw.Maze(grid, None, []), grid.path((0, 3), (0, 1)))
    assert page.colours((1, 4), (0.5, 2.5)) == [palette.ROUTE]
    page.go((0, 0))
    assert page.reading() == ((0, 0), 3)
    page = show(gw.Maze(grid, None, []), None, grid.field([]))
    page.press("Space", "ArrowLeft")
    assert page["distance"] == "No route"


def test_walls_between_cells_and_terrain(show):
    move_costs = np.ones((2, 3, 4))
    move_costs[1, 0, 1] = move_costs[1, 1, 3] = move_costs[1, 2, 3] = math.inf
    page = show(gw.Maze(gw.Grid(costs=[[1, 1, 9], [1, 1, 1]], move_costs=move_costs), None, []))
    wall, one_way, cheap, expensive = page.colours((2, 3), (1.5, 1), (1.5, 1.95), (0.5, 0.5), (0.5, 2.5))
    assert (wall, one_way, cheap, expensive) == (palette.WALL, palette.MUTED, palette.TERRAIN[0], palette.TERRAIN[-1])


@pytest.mark.parametrize(("corners", "distance"), [("never", 3), ("one", 2)])
def test_thin_walls_are_drawn_and_distances_go_round_them(show, corners, distance):
    moves = gw.Moves.named("king", corners=corners)
    page = show(gw.Maze(gw.Grid(walls=np.zeros((2, 3)), moves=moves, thin_walls=[((0, 0), (0, 1))]), (0, 0), []))
    wall, below_it = page.colours((2, 3), (0.5, 1.02), (1.5, 1.02))
    assert wall == palette.WALL != below_it
    page.go((0, 1))
    assert page.reading() == ((0, 1), distance)


def test_a_side_that_diagonals_get_past_is_not_a_wall(show):
    move_costs = np.ones((3, 4, 8))
    move_costs[:, [0, 2], 2] = move_costs[:, [1, 3], 6] = math.inf
    move_costs[:, 2, 1:4] = move_costs[:, 3, 5:] = math.inf
    page = show(gw.Maze(gw.Grid(walls=np.zeros((3, 4)), moves="octile", move_costs=move_costs), None, []))
    mark, beside_it, wall = page.colours((3, 4), (1.5, 1), (1.15, 1), (1.15, 3))
    assert (mark, wall) == (palette.MUTED, palette.WALL) and beside_it not in (palette.MUTED, palette.WALL)


@pytest.mark.parametrize(
    ("picture", "colours"),
    [([[16, 240]], ["#101010", "#f0f0f0"]), ([[[128, 0, 1], [250, 251, 200]]], ["#800001", "#fafbc8"])],
)
def test_the_original_picture_is_the_backdrop(show, picture, colours):
    maze = gw.Maze(gw.Grid(walls=[[1, 0]]), None, [])
    maze = with_origin(maze, picture=np.array(picture, np.uint8))
    assert show(maze).colours((1, 2), (0.5, 0.5), (0.5, 1.5)) == colours


def test_over_a_picture_the_route_keeps_to_the_middle(show):
    picture = np.zeros((60, 60), np.uint8)
    picture[5:25, 5:55] = picture[5:55, 35:55] = 255
    maze = gw.Maze(gw.Grid(walls=picture == 0, moves="octile"), (15, 10), (50, 45))
    maze = with_origin(maze, picture=picture)
    path = maze.solve()
    assert [24, 35] in path.cells.tolist()
    page = show(maze, path)
    top, left, height, width = page.box()
    rows, cols = np.nonzero((page.pixels()[..., :3] == palette.rgb(palette.ROUTE)).all(axis=2))
    assert np.hypot((rows - top) * 60 / height - 25, (cols - left) * 60 / width - 35).min() > 5


def test_costs_that_all_differ(show):
    costs = np.random.default_rng(0).random((1, 70_000))
    page = show(gw.Maze(gw.Grid(costs=costs), (0, 0), []))
    page.go((0, 69_999))
    assert page.reading()[1] == pytest.approx(math.fsum(costs[0, 1:]), rel=1e-9)
    assert float(re.search(r"costs about (\S+)", page["details"])[1]) == pytest.approx(costs[0, -1], rel=0.01)


def test_a_million_cells(show):
    # One corridor snakes through every even row, so a cell's distance can be worked out by hand.
    walls = np.zeros((1000, 1000), bool)
    walls[1::4, :-1] = walls[3::4, 1:] = True
    maze = gw.Maze(gw.Grid(walls=walls), (0, 0), (998, 0))
    page = show(maze, maze.solve())
    page.go((998, 0))
    assert page.reading() == ((998, 0), 499 * 1001 + 999)
    page.go((500, 300))
    page.press(*"++++++++", "ArrowRight", "Home", "End")
    assert page.reading() == ((500, 301), 250 * 1001 + 301)
    page.press("Escape")
    page.move_mouse(200, 200)
    (row, col), distance = page.reading()
    assert abs(row - 500) < 30 and abs(col - 300) < 30 and (row, col) != (500, 301)
    assert distance == (math.inf if row % 2 else row // 2 * 1001 + (999 - col if row % 4 else col))
    assert page.pixels()[..., 3].all()


def test_ice_is_listed_and_distances_keep_the_rules(show, tab):
    maze = gw.Maze.parse("S__.E", gw.Legend(ice="_"), slide_cost=0)
    show(maze, maze.solve())
    assert {"ice", "end of slide"} <= set(tab.locator("#legend li").all_inner_texts())
    assert "under the rules" in tab.inner_text("#measure")
    assert tab.text_content("#layer-text").startswith("Distance 2 ")


def test_opening_times_and_waits_are_shown(show):
    maze = gw.Maze.parse("S.E.", opens=[[0, 0, 50, np.inf]])
    page = show(maze, maze.solve())
    assert "wait 49" in page["events"]
    page.go((0, 2))
    assert "opens at 50" in page["details"]
    page.go((0, 3))
    assert "never opens" in page["details"]


def test_a_polylines_length_and_cells_visibility_are_shown(show):
    maze = gw.Maze.parse(["S...#.", "....#.", "......", "E...L."])
    page = show(maze, TracedLine(maze, maze.grid.smooth(maze.solve())), visible=maze.grid.visible((0, 0)))
    assert "line of length" in page["summary"] and "not visible" in page["legend"]
    assert "leverlength 5" in page["events"]
    page.go((0, 5))
    assert "not visible" in page["details"] and "on the line" not in page["details"]
    page.go((3, 2))
    assert "not visible" not in page["details"] and "on the line" in page["details"]
