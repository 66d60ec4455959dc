"""The HTML page as a person sees and uses it in Chromium. The fixtures that open it are in render/conftest.py."""

import io
import math
import re
from base64 import b64decode

import numpy as np
import pytest
from PIL import Image

# A change is drawn in the next frame. If it resized the canvas, that is drawn again in the one after.
SETTLE = "async () => { for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame) }"

by_touch = pytest.mark.parametrize("tab", ["touch"], indirect=True)


class Page:
    def __init__(self, tab, faults):
        self.tab, self.faults = tab, faults

    def __getitem__(self, name):
        return self.tab.text_content(f"#{name}")

    def press(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)

    def go(self, cell):
        self.press("g")
        self.tab.keyboard.insert_text(str(cell))
        self.press("Enter")

    def reading(self):
        cell, distance = self.tab.locator("#cell, #distance").all_text_contents()
        number = math.inf if distance in ("Wall", "No route", "Not reached") else float(distance.replace(",", ""))
        return tuple(map(int, re.findall(r"\d+", cell))), number

    def pixels(self):
        """Return the canvas as an RGBA array."""
        self.tab.evaluate(SETTLE)
        address = self.tab.evaluate("map.toDataURL()")
        return np.array(Image.open(io.BytesIO(b64decode(address.partition(",")[2]))))

    def box(self):
        """Return the top, left, height and width of the drawn area."""
        rows, cols = np.nonzero(self.pixels()[..., 3])
        return rows.min(), cols.min(), np.ptp(rows) + 1, np.ptp(cols) + 1

    def colours(self, shape, *places):
        """Return the colours at (row, col) points of a square grid. (0.5, 0.5) is the centre of the first cell."""
        (top, left, height, width), pixels = self.box(), self.pixels()
        found = [pixels[int(top + row * height / shape[0]), int(left + col * width / shape[1])] for row, col in places]
        return ["#" + bytes(spot[:3]).hex() for spot in found]

    def spot(self, shape, cell):
        """Return the canvas y and x of a cell's centre, in a square grid that is fully visible."""
        top, left, height, width = self.box()
        return top + (cell[0] + 0.5) * height / shape[0], left + (cell[1] + 0.5) * width / shape[1]

    def tap(self, y, x):
        self.tab.tap("#map", position={"x": float(x), "y": float(y)})

    def shows_whole(self, selector):
        """Return True if an element is fully on the screen, and is not scrolled away or covered."""
        return self.tab.locator(selector).last.evaluate(
            """(element) => {
                const { top, left, bottom, right } = element.getBoundingClientRect();
                const [x, y] = [(left + right) / 2, (top + bottom) / 2];
                const edges = [[x, top + 2], [x, bottom - 2], [left + 2, y], [right - 2, y]];
                return bottom > top && edges.every((point) => element.contains(document.elementFromPoint(...point)));
            }"""
        )

    def move_mouse(self, y, x):
        origin = self.tab.locator("#map").bounding_box()
        self.tab.mouse.move(origin["x"] + float(x), origin["y"] + float(y))
