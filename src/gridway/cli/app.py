"""The `gridway` command: its subcommands, help and version."""

from collections import UserDict
from importlib import import_module
from typing import Any

import click

from gridway import __version__
from gridway.cli.messages import guarded
from gridway.cli.output import prepare_output
from gridway.cli.repeated_flags import refuse_conflicts

MODULES = {
    "solve": "solve.command",
    "field": "field.command",
    "judge": "judge",
    "scen": "scen",
    "fleet": "fleet",
    "stress": "stress.command",
    "generate": "generate",
}


class _Subcommands(UserDict[str, Any]):
    """Each is loaded when it is asked for, so that none waits for the others' imports."""

    def __getitem__(self, name: str) -> Any:
        return getattr(import_module(f"gridway.cli.{self.data[name]}"), name)


class _GuardedGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # Click would sort them.

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with guarded():
            return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            refuse_conflicts(command, rest, ctx)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> None:
        with guarded():
            super().invoke(ctx)


# In a command's docstring, \b marks a paragraph not to rewrap.
@click.group(
    "gridway",
    cls=_GuardedGroup,
    commands=_Subcommands(MODULES),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100, "show_default": True},
)
@click.version_option(__version__, message="gridway %(version)s", help="Show the version.")
def app() -> None:
    """Exact shortest paths on grids.

    \b
    Examples:
      gridway solve maze.txt                  draw the shortest route
      gridway solve maze.txt --moves knight   the same, for a knight
      gridway solve maze.png --out route.png  solve a picture
      gridway field costs.tif --start 0,0 -o time.tif
                                              save each cell's least total
      gridway fleet yard.scen --agents 50     route many agents with no collision
      gridway judge runner cases.in           answer a contest's input
      gridway stress runner -c ./a.out        find an input that breaks a solution

    Exit status: 0 done, 1 a negative finding such as no route, 2 bad input or usage.
    """


def main() -> None:
    """Run the command line."""
    prepare_output()
    with guarded():  # Click's own messages may fail to be written too.
        # Click would take any argument for a pattern, be it maze[1].txt or the * of a legend.
        app(prog_name="gridway", windows_expand_args=False)
