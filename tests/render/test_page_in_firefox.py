"""The HTML page in Firefox: the focus, keys and pointers, which are where browsers tend to differ."""

import subprocess

import numpy as np
import pytest
from browsers import driver, program
from processes import PATIENCE, wait_until

import gridway as gw

pytestmark = pytest.mark.external

# WebDriver's codes for these keys.
TAB, ENTER, END, HOME = "\ue004", "\ue007", "\ue010", "\ue011"
RING = gw.Maze.parse(["S....", ".###.", "....E"], via=[(0, 4), (0, 1), (0, 3)])


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    binary, marionette = program("firefox-esr", "firefox"), driver("marionette_driver.marionette")
    profile = tmp_path_factory.mktemp("firefox")
    # Firefox then takes a free port, and writes its number in the profile.
    (profile / "user.js").write_text('user_pref("marionette.port", 0);')
    port = profile / "MarionetteActivePort"
    command = [binary, "--headless", "--marionette", "--no-remote", "--offline", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: port.exists() and port.read_text())
            firefox = marionette.Marionette(port=int(port.read_text()))
            firefox.start_session(timeout=PATIENCE)
            firefox.set_window_rect(width=1366, height=657)
            yield firefox
            firefox.delete_session()
        finally:
            process.terminate()


@pytest.fixture
def show(firefox, tmp_path):
    def show(maze):
        gw.draw(maze, maze.solve()).save(tmp_path / "maze.html")
        firefox.navigate((tmp_path / "maze.html").as_uri())
        wait_until(lambda: firefox.find_elements("css selector", "body[aria-busy=false]"))
        return Page(firefox)

    return show


class Page:
    def __init__(self, firefox):
        self.firefox = firefox

    def __getitem__(self, name):
        """The text that is shown, which for a hidden element is none."""
        return self.find(f"#{name}").text

    def find(self, selector):
        return self.firefox.find_element("css selector", selector)

    def press(self, keys):
        self.firefox.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def point(self, selector, right=0, down=0, kind="mouse"):
        """Actions that begin by moving to an element's middle, or so many pixels from it."""
        pointer = self.firefox.actions.sequence("pointer", kind, {"pointerType": kind})
        return pointer.pointer_move(right, down, origin=self.find(selector))

    def shows_the_keys(self):
        return self.firefox.execute_script(
            "return document.querySelector('dd:last-child').getBoundingClientRect().bottom <= innerHeight"
        )


def test_the_mouse_and_pins(show):
    page = show(RING)
    page.point("#map", -80, -80).perform()
    assert page["cell"] == "(0, 1)"
    page.find("#zoom-in").click()
    page.point("#map").perform()
    assert page["cell"] == "(1, 2)"
    page.press("d")
    assert page["cell"] == "(1, 3)"
    page.press(f"g2,0{ENTER}")
    page.point("#map", 5).perform()
    assert (page["pinned"], page["distance"]) == ("Pinned (2, 0)", "2")
    page.find("#events li:nth-child(3) button").click()
    page.point("#map").perform()
    assert page["details"].endswith("on the route at step 7 · also at step 1")


def test_touch(show):
    page = show(RING)
    page.point("#layer-back", kind="touch").click().perform()
    wait_until(lambda: page["layer-text"] == "Distance 5 · layer 6 of 7")
    page.point("#map", 0, 80, kind="touch").click().perform()
    wait_until(lambda: page["pinned"] == "Pinned (2, 2)")


def test_space_plays_and_keys_scroll_the_panel(show):
    page = show(RING)
    page.find("#show-route").click()
    page.press(f"{HOME} ")
    wait_until(lambda: not page["layer-text"].startswith("Distance 0"))
    assert not page.find("#show-route").is_selected() and not page.shows_the_keys()
    page.find("#layer-on").click()
    page.press(TAB + END)
    wait_until(page.shows_the_keys)


def test_an_unsolvable_maze_says_why(show):
    assert show(gw.Maze.parse("S#E"))["no-route"] == "No route. The exit at (0, 2) cannot be reached from the start."


@pytest.fixture
def show_plan(firefox, tmp_path):
    def show_plan(grid, cells):
        gw.draw(grid, gw.Plan(np.array(cells), 1)).save(tmp_path / "plan.html")
        firefox.navigate((tmp_path / "plan.html").as_uri())
        wait_until(lambda: firefox.find_elements("css selector", "body[aria-busy=false]"))
        return Page(firefox)

    return show_plan


def test_a_fleet_is_played_scrubbed_and_followed(show_plan):
    routes = [[(0, 1), (0, 1), (1, 1), (2, 1)], [(1, 0), (1, 1), (1, 2), (1, 2)]]
    page = show_plan(gw.Grid(walls=np.zeros((3, 3))), routes)
    assert page["layer-text"] == "Tick 0 of 3 · 0 arrived"
    page.point("#map", 0, -80).click().perform()
    assert (page["cell"], page["details"]) == (
        "Agent 0, from (0, 1) to (2, 1)",
        "Arrives at tick 3 · waits 1",
    )
    page.point("#layer", 30).click().perform()
    assert (page["layer-text"], page["distance"]) == ("Tick 2 of 3 · 1 arrived", "(1, 1)")
    page.press(f"g1{ENTER},")
    assert (page["pinned"], page["distance"]) == ("Following 1", "(1, 1)")
    # Zoomed in, the view keeps the agent in its middle, where a click finds it again.
    page.press("+.")
    page.point("#map").click().perform()
    assert (page["pinned"], page["distance"]) == ("Following 1", "(1, 2)")
    page.press(f"{HOME} ")
    wait_until(lambda: (page["layer-text"], page["play"]) == ("Tick 3 of 3 · 2 arrived", "Play"))
    page.find("#unpin").click()
    assert page["distance"] == ""


def test_an_agent_is_followed_from_slice_to_slice(show_plan):
    page = show_plan(gw.Grid(walls=np.zeros((3, 1, 2))), [[(2, 0, 0), (1, 0, 0), (1, 0, 1)]])
    assert page["slice"].startswith("Slice 2 ")
    page.press(f"n{END}")
    assert page["slice"].startswith("Slice 1 ") and page["distance"] == "(1, 0, 1)"
