"""The manual's links work as plain Markdown, and its index is complete."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = sorted(ROOT.glob("docs/**/*.md"))


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [target for target in targets if "://" not in target]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def has_target(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize(
    "page", [README, ROOT / "CHANGELOG.md", ROOT / "benchmarks/results.md", *PAGES], ids=lambda page: page.name
)
def test_no_link_is_broken(page):
    assert [link for link in links(page) if not has_target(page, link)] == []


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`.c\n[1](#a-bc) [2](page.md#d) ![3](gone.png) `[4](code)`\n```\n# d\n```\n")
    assert [has_target(page, link) for link in links(page)] == [True, False, False]


def test_the_index_lists_every_page_once():
    index = ROOT / "docs" / "index.md"
    assert sorted(index.parent / link for link in links(index)) == [page for page in PAGES if page != index]
