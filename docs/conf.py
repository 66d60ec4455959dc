"""Sphinx settings for `make docs`. The pages are plain Markdown, so what only the site needs is added here."""

import inspect
import re
from typing import Any

import click
from sphinx.application import Sphinx

import gridway

project = "gridway"
release = gridway.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_click", "sphinx_copybutton"]

myst_heading_anchors = 6
default_role = "code"
smartquotes = False  # It would turn the -- of a flag into a dash.

autodoc_member_order = "bysource"
autodoc_typehints = "none"  # The annotations use private aliases.
autodoc_default_options = {"members": True}
napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"gridway {release}"
html_show_copyright = False
html_copy_source = False
copybutton_prompt_text = r">>> |\.\.\. |\$ "
copybutton_prompt_is_regexp = True
copybutton_line_continuation_character = "\\"
copybutton_here_doc_delimiter = "END"

# Only gridway creates these, so their constructors are private.
RESULT_CLASSES = {"CostDistance", "Field", "Path", "Picture", "Plan", "Polyline", "Solution", "Traffic"}


def add_navigation(app: Sphinx, page: str, source: list[str]) -> None:
    """Add a hidden toctree for the links under each heading of the index. GitHub would show toctrees as code."""
    if page == "index":
        for heading, text in re.findall(r"(?ms)^## (.*?)$(.*?)(?=^## |\Z)", source[0]):
            pages = "\n".join(re.findall(r"\]\((.*?)\.md\)", text))
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {heading}\n\n{pages}\n```\n"


def hide_private_constructors(app: Sphinx, kind: str, name: str, *_: Any) -> tuple[str, None] | None:
    return ("", None) if kind == "exception" or name.removeprefix("gridway.") in RESULT_CLASSES else None


def format_description(app: Sphinx, context: click.Context, lines: list[str]) -> None:
    """Show a command's help as plain text, and keep the columns of the paragraphs that Click does not rewrap."""
    lines.clear()
    for paragraph in inspect.cleandoc(context.command.help or "").split("\n\n"):
        if paragraph.startswith("\b"):
            lines += [".. code-block:: text", "", *(f"   {line}" for line in paragraph.splitlines()[1:]), ""]
        else:
            lines += [escape(" ".join(paragraph.split())), ""]


def format_options(app: Sphinx, context: click.Context, lines: list[str]) -> None:
    """List the options as `--help` does. sphinx-click would show Python's names and reprs for values and defaults."""
    lines.clear()
    for option in context.command.params:
        if isinstance(option, click.Option) and (record := option.get_help_record(context)):
            flags, text = record
            lines += [f".. option:: {flags.replace(' / ', ', ')}", "", f"   {escape(' '.join(text.split()))}", ""]


def omit_arguments(app: Sphinx, context: click.Context, lines: list[str]) -> None:
    """Arguments have no help of their own, and the usage line already names them."""
    lines.clear()


def escape(text: str) -> str:
    return re.sub(r"[\\*|_]", r"\\\g<0>", text)


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_navigation)
    app.connect("autodoc-process-signature", hide_private_constructors)
    app.connect("sphinx-click-process-description", format_description)
    app.connect("sphinx-click-process-options", format_options)
    app.connect("sphinx-click-process-arguments", omit_arguments)
