"""The `gridway` command: its subcommands, help and version."""

from typing import Annotated

import typer

from gridway import __version__
from gridway.cli.generate import generate
from gridway.cli.judge import judge
from gridway.cli.messages import guarded, tolerate_narrow_encodings
from gridway.cli.scen import scen
from gridway.cli.solve import solve
from gridway.cli.stress import stress
from gridway.cli.verbatim import VerbatimCommand, VerbatimGroup

# Plain help keeps the examples as they are typed. In a docstring, \b marks a paragraph not to rewrap.
app = typer.Typer(
    cls=VerbatimGroup,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command(cls=VerbatimCommand)(guarded(solve))
app.command()(guarded(judge))
app.command(cls=VerbatimCommand)(guarded(scen))
app.command()(guarded(stress))
app.command(cls=VerbatimCommand)(guarded(generate))


@guarded
def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gridway {__version__}", flush=True)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Exact shortest paths on grids.

    \b
    Examples:
      gridway solve maze.txt                  draw the shortest route
      gridway solve maze.txt --moves knight   the same, for a knight
      gridway solve maze.png --out route.png  solve a picture
      gridway judge runner cases.in           answer a contest's input
      gridway stress runner -c ./a.out        find an input that breaks a solution

    Exit status: 0 done, 1 a negative finding such as no route, 2 bad input or usage.
    """


def main() -> None:
    """Run the command line."""
    tolerate_narrow_encodings()
    app(prog_name="gridway")
