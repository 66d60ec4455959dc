"""Build a self-contained web page for a maze or a fleet from the HTML, CSS and JavaScript in this folder."""

from __future__ import annotations

import base64
import hashlib
import html
import json
from importlib import resources
from string import Template
from typing import TYPE_CHECKING, Any

from gridway.base.arrays import Mask
from gridway.base.wording import counted
from gridway.grid.field import Field
from gridway.model.path import Path
from gridway.model.plan import Plan
from gridway.puzzle.maze import Maze, origin_of
from gridway.render.history import History
from gridway.render.output.page.contents import fleet_contents, page_contents

if TYPE_CHECKING:
    from gridway.render.scene.pieces import Playback

# These are joined into one module. Each uses only what the earlier ones define.
SCRIPTS = ("maze.js", "view.js", "cells.js", "overlay.js", "panel.js", "input.js")


def page_html(
    maze: Maze, path: Path | None, field: Field | None, no_route: str | None = None, visible: Mask | None = None
) -> str:
    """Return the page as ASCII text. With no field, it shows distances from the start of the maze or the path.

    `no_route` is the reason why the maze has no route, if the caller has already searched.

    Raises:
        LimitError: The maze has more cells than a browser can handle.
    """
    contents = page_contents(maze, path, field, no_route, visible)
    return _filled("page.html", ("controls.js",), origin_of(maze).name or "Maze", contents)


def fleet_html(maze: Maze, plan: Plan | History) -> str:
    """Return a page that animates the agents of a plan. The maze must have no marks."""
    title = counted(len(plan.cells), "agent")
    return _filled("fleet.html", ("agents.js", "fleet_controls.js"), title, fleet_contents(maze, plan))


def pieces_html(maze: Maze, playback: Playback) -> str:
    """Return the fleet page, extended with a puzzle's boxes, targets and holes."""
    setup, contents = playback.setup, fleet_contents(maze, playback.plan)
    contents["fleet"]["cost"] = playback.summary
    contents["pieces"] = {
        "pieces": playback.pieces,
        "goals": [goal >= 0 for goal in setup.goals],
        "holes": setup.holes,
        "targets": setup.targets,
        "fatal": setup.fatal,
        "moveEnds": playback.move_ends,
    }
    scripts = ("agents.js", "pieces.js", "fleet_controls.js")
    return _filled("fleet.html", scripts, counted(playback.pieces, "piece"), contents)


def _filled(template: str, own_scripts: tuple[str, ...], title: str, contents: dict[str, Any]) -> str:
    style, script = _asset("page.css"), "\n".join(map(_asset, SCRIPTS + own_scripts))
    page = Template(_asset(template)).substitute(
        title=html.escape(title),
        # Only a "<" can end or nest a script element, and in JSON it occurs only within strings.
        contents=json.dumps(contents, allow_nan=False, separators=(",", ":")).replace("<", "\\u003c"),
        tools=_asset("tools.html"),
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
