"""Reject a flag that is given twice with different values. Click would silently keep the last value."""

import click

from gridway.base import shell
from gridway.cli.messages import fail
from gridway.cli.values import read_amount, read_count

# The metavars of the flags that take numbers.
AMOUNTS = {"CHANCE", "COST", "GREY", "METRES", "SECONDS", "SHARE", "SIZE[,SIZE]"}


def check_repeated_flags(command: click.Command, args: list[str], parent: click.Context) -> None:
    """Parse the arguments as if every option could be repeated, and compare the values of those that cannot."""
    options = [each for each in command.params if isinstance(each, click.Option)]
    collector = click.Command(command.name, params=[_repeatable(option) for option in options])
    # Other mistakes are left for the command's own parser to report.
    given = collector.make_context(command.name, list(args), parent, resilient_parsing=True).params
    for option in options:
        values = [] if option.multiple else list(given.get(option.name) or ())
        for value in values[1:]:
            if value != values[0] and _meaning(option, value) != _meaning(option, values[0]):
                fail(f"{_as_typed(option, values[0])} conflicts with {_as_typed(option, value)}; give only one")


def _meaning(option: click.Option, text: str) -> object:
    """Normalise a value for comparison. As numbers, 2 and 2.0 are equal; as file names, they are not."""
    flag, placeholder = option.opts[0], option.metavar or ""
    if option.type is not click.STRING:
        return option.type(text, option)
    if placeholder == "N":
        return read_count(text, flag)
    if placeholder in AMOUNTS:
        return [read_amount(part, flag, allow_inf=True) for part in text.split(",")]
    is_keyword = "|" in placeholder or flag in ("--facing", "--format", "--moves")
    return text.strip().lower() if is_keyword else text


def _repeatable(option: click.Option) -> click.Option:
    names = [option.name, *option.opts, *(f" /{name}" for name in option.secondary_opts)]
    return click.Option(names, multiple=True, is_flag=option.is_flag or None, nargs=option.nargs, default=())


def _as_typed(option: click.Option, value: str | bool) -> str:
    if isinstance(value, bool):
        return (option.opts if value else option.secondary_opts)[0]
    return f"{option.opts[0]} {shell.quote(value)}"
