"""A maze as one web page that needs nothing else: the files beside this one, with the maze written in."""

import base64
import hashlib
import html
import json
from importlib import resources
from string import Template

from gridway.base.arrays import Mask
from gridway.grid.field import Field
from gridway.model.path import Path
from gridway.puzzle.maze import Maze, origin_of
from gridway.render.output.page.contents import page_contents

# Joined into one module, in which each uses only what the earlier ones define.
SCRIPTS = ("maze.js", "view.js", "cells.js", "overlay.js", "panel.js", "controls.js")


def page_html(
    maze: Maze, path: Path | None, field: Field | None, no_route: str | None = None, visible: Mask | None = None
) -> str:
    """The page, in ASCII. With no field, it shows the one from the maze's start, or else the path's.

    `no_route` is why the maze has no route, from a caller who has searched already.

    Raises:
        LimitError: The maze has more cells than a browser can be asked to hold.
    """
    contents = json.dumps(page_contents(maze, path, field, no_route, visible), allow_nan=False, separators=(",", ":"))
    style, script = _asset("page.css"), "\n".join(map(_asset, SCRIPTS))
    page = Template(_asset("page.html")).substitute(
        title=html.escape(origin_of(maze).name or "Maze"),
        # Only a "<" can end or nest a script element, and in JSON it occurs only within strings.
        contents=contents.replace("<", "\\u003c"),
        style=style,
        style_hash=_digest(style),
        script=script,
        script_hash=_digest(script),
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _asset(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text(encoding="ascii")


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
