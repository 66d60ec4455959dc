"""The controls of the maze's page and the fleet's, on small screens and large, in Chromium."""

import numpy as np
import pytest
from chromium_page import SETTLE, by_touch
from processes import wait_until

import gridway as gw
from gridway.render import palette

pytestmark = pytest.mark.external

SMALL, LANDSCAPE, DESKTOP = (320, 568), (667, 375), (1366, 657)
on_every_screen = pytest.mark.parametrize("screen", [SMALL, (390, 844), (568, 320), LANDSCAPE, DESKTOP], ids=str)


def fleet(agents=15, planes=()):
    """Agent n walks along row n."""
    cells = [[(*[0] * len(planes), row, col) for col in range(15)] for row in range(agents)]
    return gw.Grid(walls=np.zeros((*planes, agents, 15))), gw.Plan(np.array(cells), 1)


def items(count=12):
    """The route collects the items from right to left, against the order in which they are given."""
    maze = gw.Maze.parse("E" + "c" * count + "S", gw.Legend(collect="c"))
    return maze, maze.solve()


def covering_tools(page):
    """The tools that overlap the canvas."""
    return page.tab.locator(".tools:visible").evaluate_all(
        """(tools) => tools.filter((tool) => {
            const [one, other] = [tool, map].map((element) => element.getBoundingClientRect());
            return one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
        }).map(({ id }) => id)"""
    )


def shows_agent_in_the_middle(page, agent):
    """Its colour is both above and below the middle, farther out than the line of its route."""
    pixels = page.pixels()
    y, x = pixels.shape[0] // 2, pixels.shape[1] // 2
    colour = palette.rgb(palette.AGENTS[agent % len(palette.AGENTS)])
    is_its = (pixels[:, x - 8 : x + 8, :3] == colour).all(axis=2)
    return is_its[y - 9 : y - 6].any() and is_its[y + 6 : y + 9].any()


@by_touch
@on_every_screen
@pytest.mark.parametrize("planes", [(), (12,)], ids=["2-D", "3-D"])
def test_the_fitted_map_is_clear_of_the_tools(show, screen, planes):
    grid, plan = fleet(planes=planes)
    maze = gw.Maze(grid, tuple(plan.cells[0, 0]), tuple(plan.cells[-1, -1]))
    for drawn in [(maze, maze.solve()), (grid, plan)]:
        page = show(*drawn, screen=screen)
        canvas = page.tab.locator("#map").bounding_box()
        top, left, height, width = page.box()
        assert 0 < top < top + height < canvas["height"] and 0 < left < left + width < canvas["width"]
        assert height >= 130
        page.press("p")
        assert page.tab.locator("#map").bounding_box() == canvas and not covering_tools(page)
        assert all(map(page.shows_whole, ["#map", "#zoom", "#pinned-reading", *["#slices"] * len(planes)]))


@by_touch
@on_every_screen
def test_the_followed_agent_is_clear_of_the_tools(show, screen):
    page = show(*fleet(), screen=screen)
    page.press("n", "+", "+", ".")
    assert shows_agent_in_the_middle(page, 0) and not covering_tools(page)
    page.tab.set_viewport_size({"width": screen[1], "height": screen[0]})
    assert shows_agent_in_the_middle(page, 0) and not covering_tools(page)


@by_touch
@on_every_screen
def test_the_distance_of_a_tapped_cell_stays_in_sight(show, screen):
    page = show(*items(), screen=screen)
    spot = page.spot((1, 14), (0, 3))
    page.press("?")
    page.tap(*spot)
    assert page.reading() == ((0, 3), 10) and page.shows_whole("#distance")
    page.press("?")
    assert page["pinned-reading"].startswith("Distance 10") and page.shows_whole("#pinned-reading")
    assert page.shows_whole("#distance") or screen != DESKTOP


@by_touch
def test_the_agent_box_acts_as_it_is_typed_in(show):
    page = show(*fleet(), screen=SMALL)
    page.tab.tap("#go")
    for key, agent in [("1", 1), ("2", 12)]:
        page.press(key)
        assert page.tab.inner_text("#pinned") == f"Following {agent}"
    page.press("3", "Enter")
    assert page.tab.is_hidden("#pin") and page["advice"] == "Give a number from 0 to 14."
    assert page.shows_whole("#go") and page.shows_whole("#advice")
    page.press("Backspace")
    assert page.tab.inner_text("#pinned") == "Following 12" and page["advice"] == ""
    page.tap(*page.spot((15, 15), (4, 0)))
    assert page["pinned"] == "Following 4" and page.tab.input_value("#go") == ""
    page.tab.tap("#go")
    page.press("7")
    assert page["pinned"] == "Following 7"
    page.press("7")
    page.tab.tap("#layer-on")
    assert page.tab.input_value("#go") == page["advice"] == ""


@by_touch
def test_the_cell_box_acts_as_it_is_typed_in(show):
    page = show(*items(), screen=(568, 320))
    page.tab.tap("#go")
    page.press("0", ",")
    assert page["advice"] == "Give row, col, from 0 up to 0, 13." and page.shows_whole("#go")
    page.press("5")
    assert page.reading() == ((0, 5), 8) and page["advice"] == ""
    page.tab.tap("#unpin")
    assert page.tab.input_value("#go") == ""


def test_the_wheel_keeps_the_followed_agent_while_paused(show):
    page = show(*fleet())
    page.press("n", ".")
    width = page.box()[3]
    page.move_mouse(*page.spot((15, 15), (14, 14)))
    page.tab.mouse.wheel(0, -300)
    wait_until(lambda: page.box()[3] != width)  # Playwright does not wait for a wheel to take effect.
    assert shows_agent_in_the_middle(page, 0)


@by_touch
def test_a_pinch_keeps_the_followed_agent_while_paused(show):
    page = show(*fleet(), screen=(390, 844))
    page.press("n", ".")
    screen = page.tab.context.new_cdp_session(page.tab)
    for kind, places in [("Start", [260, 320]), ("Move", [220, 360]), ("End", [])]:
        fingers = [{"id": finger, "x": x, "y": 400} for finger, x in enumerate(places)]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    assert shows_agent_in_the_middle(page, 0)


@by_touch
def test_the_speed_slider_works_by_touch_and_by_keyboard(show):
    page = show(*fleet(), screen=SMALL)
    page.press(".")
    assert page.tab.locator("#speed").bounding_box()["height"] >= 44
    page.tab.tap("#speed", position={"x": 5, "y": 3})
    assert page["speed-text"] == "1 tick per second"
    page.tab.focus("#speed")
    for key, speed in [("End", "64 ticks"), ("ArrowLeft", "32 ticks"), ("Home", "1 tick")]:
        page.press(key)
        assert page["speed-text"] == f"{speed} per second" and page["layer-text"].startswith("Tick 1 ")
    page.tab.focus("#map")
    page.press("End")
    assert page["layer-text"].startswith("Tick 14 ")


@by_touch
@pytest.mark.parametrize("screen", [SMALL, LANDSCAPE, DESKTOP], ids=str)
def test_n_and_p_scroll_to_the_event_and_items_have_their_numbers(show, screen):
    page = show(*items(), screen=screen)
    page.press("n")
    for keys, number in [("n" * 12, 12), ("p" * 11, 1)]:
        page.press(*keys)
        page.tab.evaluate(SETTLE)
        assert page.tab.text_content("#events [aria-current]") == f"item {number}step {number}"
        assert page["cell"] == f"(0, {13 - number})" and f"item {number} " in page["details"]
        assert page.shows_whole("#events [aria-current]") and page.shows_whole("#map")


def test_a_long_list_of_events_follows_the_chosen_one(show):
    maze = gw.Maze.parse("S" + "#" * 210 + "E", breaks=210)
    page = show(maze, maze.solve())
    page.press("p", "p")
    assert page.tab.text_content("#events [aria-current]") == "broken wallstep 210"
    assert page.shows_whole("#events [aria-current]") and page["events"].startswith("200 earlier")
    page.tab.click("#events button:has-text('step 205')")
    assert page["cell"] == "(0, 205)"


def test_portals_have_their_numbers(show):
    grid = gw.Grid(walls=[[0, 0, 1, 0, 1, 0]], portals=[((0, 3), (0, 5), 1), ((0, 1), (0, 3), 1)])
    maze = gw.Maze(grid, (0, 0), (0, 5))
    rows = show(maze, maze.solve()).tab.locator("#events button").all_text_contents()
    assert rows[1:3] == ["portal 2step 2", "portal 1step 3"]
