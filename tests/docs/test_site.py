"""The site documents every public name and option, and its build fails on a broken link."""

import html
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from public_names import PUBLIC, RESULTS

from gridway.cli.app import app

pytest.importorskip("sphinx", reason="the docs extra is not installed")
pytestmark = [pytest.mark.external, pytest.mark.slow]

DOCS = Path(__file__).resolve().parents[2] / "docs"


def build(source, site):
    command = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning", source, site]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The two generated pages. `make docs` reports warnings, for the whole manual."""
    source = tmp_path_factory.mktemp("source")
    for file in "conf.py", "reference/api.md", "reference/command.md":
        shutil.copy(DOCS / file, source)
    (source / "index.md").write_text("# Index\n")
    build(source, folder := tmp_path_factory.mktemp("site"))
    return {name: (folder / f"{name}.html").read_text(encoding="utf-8") for name in ("api", "command")}


def signatures(page):
    """The text of each documented object's heading, by its anchor."""
    found = re.findall(r'(?s)<dt class="sig [^"]*" id="(.*?)">(.*?)</dt>', page)
    return {anchor: html.unescape(re.sub(r"<.*?>", "", text)) for anchor, text in found}


def test_the_api_reference_has_every_public_name(site):
    documented = signatures(site["api"])
    assert sorted(PUBLIC.keys() - documented.keys()) == []
    assert [cls for cls in RESULTS if "(" in documented[f"gridway.{cls.__name__}"]] == []


def test_the_command_reference_has_every_subcommand_and_option(site):
    documented = signatures(site["command"])
    for name, command in app.commands.items():
        assert f'<section id="gridway-{name}">' in site["command"]
        shown = " ".join(text for anchor, text in documented.items() if anchor.startswith(f"cmdoption-gridway-{name}-"))
        options = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
        flags = {flag for option in options for flag in [*option.opts, *option.secondary_opts]}
        assert flags <= set(re.findall(r"-[\w-]+", shown))


def test_a_broken_link_anchor_or_image_fails_the_build(tmp_path):
    shutil.copy(DOCS / "conf.py", tmp_path)
    (tmp_path / "index.md").write_text("# Index\n\n## Part\n\n[Page](page.md)\n")
    (tmp_path / "page.md").write_text("# Page\n\n[good](index.md#part)\n")
    assert build(tmp_path, tmp_path / "good").returncode == 0

    broken = "[a](no-page.md) [b](index.md#no-anchor) [c](#no-local-anchor) ![d](no-image.png)"
    (tmp_path / "page.md").write_text(f"# Page\n\n{broken}\n")
    result = build(tmp_path, tmp_path / "bad")
    assert result.returncode != 0
    assert [name for name in re.findall(r"no-[\w-]+", broken) if name not in result.stderr] == []
