import numpy as np
import pytest
from browsers import driver, program
from chromium_page import SETTLE, Page
from processes import PATIENCE

import gridway as gw
from gridway.render.output.page import page_html

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def tabs():
    """One browser for all the tests, with a tab for the mouse and a tab for touch."""
    chromium = program("chromium", "chromium-browser")
    with driver("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield {
            "mouse": browser.new_page(offline=True),
            "touch": browser.new_page(offline=True, has_touch=True, is_mobile=True),
        }


@pytest.fixture
def tab(request, tabs):
    tab = tabs[getattr(request, "param", "mouse")]
    tab.set_default_timeout(1000 * PATIENCE)
    return tab


@pytest.fixture
def show(tab, tmp_path):
    """Opens a maze's or a plan's page. Any error, warning, dialog or request for something else fails the test."""
    file, faults = tmp_path / "maze.html", []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
        "request": lambda request: request.url == file.as_uri() or faults.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def show(maze, path=None, field=None, screen=(1000, 640), visible=None):
        tab.set_viewport_size({"width": screen[0], "height": screen[1]})
        if isinstance(path, gw.Plan | gw.Solution | np.ndarray):
            gw.draw(maze, path).save(file)
        else:
            file.write_text(page_html(maze, path, field, visible=visible), encoding="ascii")
        tab.mouse.move(0, 0)
        tab.goto(file.as_uri())
        tab.wait_for_selector("body[aria-busy=false]")
        tab.evaluate(SETTLE)
        return Page(tab, faults)

    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults
