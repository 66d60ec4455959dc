"""Recognises unsupported formats that look like supported ones, so that errors can name them."""

import pathlib
import re

from gridway.base.errors import FormatError

# Keys under which other planners list their agents or obstacles, or the files that hold them.
PLANNER_KEYS = ("agents", "robots", "obstacles", "mapFile", "agentFile")
AS_MAZE = "save the map as a table, as text or as a Moving AI .map"
AS_SCENARIO = "write the map as a Moving AI .map, and the agents as the rows of a .scen"

_LDTK = re.compile(r'\s*\{.*?"(?:fileType"\s*:\s*"LDtk|layerInstances"|defaultGridSize")', re.DOTALL)
_LDTK_ADVICE = "use its Super Simple Export, and open the CSV file of an IntGrid layer"
_PLANNER_YAML = re.compile(rf"^ *(?:{'|'.join(PLANNER_KEYS)}) *:\s*(?:\[|-\s+(?:[\w!]{{2}}|[\[{{]|- ))", re.MULTILINE)
_ROS_IMAGE = re.compile(r"""^["']?image["']? *:""", re.MULTILINE)
_YAML = re.compile(r"(?:[ \t]*+(?:[#%].*+|---)?\r?\n)*+[\w-]++ *:(?:\s|$)")
_JSON = re.compile(r"\s*[\[{]")
_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")


def planner_error(syntax: str, advice: str = AS_MAZE) -> FormatError:
    return FormatError(f"this looks like another planner's {syntax}, which is not supported", advice=advice)


def check_maze_format(head: str, name: str | None) -> None:
    """Reject a file whose name or first characters show an unsupported format."""
    extension = pathlib.PurePath(name or "").suffix.lower()
    if extension in _SPREADSHEETS and "\0" in head:
        raise FormatError(f"this is a spreadsheet in {extension}, which is not supported; save it as .xlsx or CSV")
    _check_not_ldtk(head, extension)
    if _YAML.match(head) and _PLANNER_YAML.search(head) and not _ROS_IMAGE.search(head):
        raise planner_error("YAML", f"the only supported YAML is a ROS map; {AS_MAZE}")


def check_scenario_format(head: str) -> None:
    """Reject YAML or JSON in place of a Moving AI map or scenario."""
    _check_not_ldtk(head, "", AS_SCENARIO)
    if _JSON.match(head) or _YAML.match(head):
        syntax = "JSON" if _JSON.match(head) else "YAML"
        if _ROS_IMAGE.search(head):
            raise FormatError("this is a ROS map, which only `gridway solve` reads", advice=AS_SCENARIO)
        raise planner_error(syntax, AS_SCENARIO)


def _check_not_ldtk(head: str, extension: str, advice: str = _LDTK_ADVICE) -> None:
    if _LDTK.match(head) or (extension in (".ldtk", ".ldtkl") and _JSON.match(head)):
        raise FormatError("this is an LDtk file, which is not supported", advice=advice)
