"""How the command starts, and finds its subcommands."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

import gridway as gw
from gridway.cli.app import MODULES, app


def test_version_and_help():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"gridway {gw.__version__}\n"
    for arguments in ["--help"], ["judge", "-h"]:
        assert "  gridway judge runner cases.in" in CliRunner().invoke(app, arguments).stdout


@pytest.mark.parametrize("name", MODULES)
def test_each_subcommand_is_listed_and_has_examples(name):
    assert f"\n  {name} " in CliRunner().invoke(app, ["--help"]).stdout
    assert "Examples:" in CliRunner().invoke(app, [name, "runner", "--help"]).stdout


@pytest.mark.parametrize("name", MODULES)
def test_every_visible_option_has_help(name):
    assert [each.name for each in app.commands[name].params if not (each.help or getattr(each, "hidden", False))] == []


def test_a_mistyped_subcommand_gets_a_suggestion():
    result = CliRunner().invoke(app, ["slove"])
    assert result.exit_code == 2 and "Did you mean 'solve'?" in result.stderr


def test_the_launcher_judges_without_the_other_commands_and_leaves_the_environment_alone():
    script = (
        "import os, sys, _gridway_launcher; before = dict(os.environ)\n"
        "try: _gridway_launcher.main()\n"
        "finally: print(dict(os.environ) == before, *sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, "judge", "lever", "-"], input="SEL", text=True)
    assert printed.startswith("3\nTrue ") and "gridway.cli.judge" in printed
    assert not any(name in printed for name in ("gridway.stress", "problems._inputs", "cli.solve", "cli.generate"))
