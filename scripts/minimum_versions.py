"""Print what pyproject.toml requires, pinned to the declared minimums, for `make test-minimum`.

Usage: python scripts/minimum_versions.py python|packages|lint
"""

import re
import sys
import tomllib
from itertools import chain
from pathlib import Path


def pinned(requirement: str) -> str:
    """`name>=1.2,<3; marker` as `name==1.2; marker`, which pip and conda both take to mean 1.2.0."""
    versions, semicolon, marker = requirement.partition(";")
    found = re.match(r"([^<>=!~ ]+).*>= *([^, ]+)", versions)
    if found is None:
        raise ValueError(f"{requirement!r} declares no minimum version")
    return f"{found[1]}=={found[2]}{semicolon}{marker}"


def pins(pyproject: str) -> dict[str, list[str]]:
    """The pins of Python, of the linters, and of all other packages: build requirements, dependencies and extras."""
    tables = tomllib.loads(pyproject)
    project = tables["project"]
    extras = project["optional-dependencies"]
    groups = {
        "python": ["python" + project["requires-python"]],
        # import-linter needs a newer rich than gridway does, so the linters get their own environment.
        "lint": extras.pop("lint"),
        "packages": [*tables["build-system"]["requires"], *project["dependencies"], *chain(*extras.values())],
    }
    return {name: sorted(set(map(pinned, requirements))) for name, requirements in groups.items()}


if __name__ == "__main__":
    print(*pins((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))[sys.argv[1]], sep="\n")
