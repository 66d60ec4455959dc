"""The `gridway` command: its subcommands, help and version."""

from collections import UserDict
from importlib import import_module
from typing import Any

import click

from gridway import __version__
from gridway.cli.messages import handling_errors
from gridway.cli.output import prepare_output
from gridway.cli.repeated_flags import check_repeated_flags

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
    """Imports each subcommand on first use, so that running one does not import the others."""

    def __getitem__(self, name: str) -> Any:
        return getattr(import_module(f"gridway.cli.{self.data[name]}"), name)


class _ErrorHandlingGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # Click would sort them.

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with handling_errors():
            return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            check_repeated_flags(command, rest, ctx)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> None:
        with handling_errors():
            super().invoke(ctx)


# In a command's docstring, \b marks a paragraph not to rewrap.
@click.group(
    "gridway",
    cls=_ErrorHandlingGroup,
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
                                              save the cost of reaching each cell
      gridway fleet yard.scen --agents 50     route many agents without collisions
      gridway judge runner cases.in           answer a contest's input
      gridway stress runner -c ./a.out        find an input that breaks a solution

    Results go to standard output. Notes, warnings and errors go to standard error. A flag that takes one value may
    be given twice only if the values are equal. On Windows, suggested commands are quoted for Command Prompt.

    \b
    Exit status (with several files, the highest):
      0    success; for judge, this includes an answer of -1
      1    a negative result: no route, no plan, a wrong length, or a failing input
      2    bad input or usage, or output that could not be written in full
      130  stopped by Ctrl-C
      141  the program that reads the output closed the pipe
      143  field was stopped by SIGTERM, and removed its unfinished files
    """


def main() -> None:
    """Run the command line."""
    prepare_output()
    with handling_errors():  # Writing Click's own messages can fail too.
        # On Windows, Click would expand every argument as a pattern, even maze[1].txt or the * of a legend.
        app(prog_name="gridway", windows_expand_args=False)
