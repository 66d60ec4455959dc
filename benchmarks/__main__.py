"""Runs the suites: python -m benchmarks [SUITE ...] [--data FOLDER] [--quick] [--write]."""

import argparse
import importlib
import os
import pkgutil
from pathlib import Path

from benchmarks import page, suites
from benchmarks.tasks import Options


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser("python -m benchmarks", description="Measure gridway against its peers.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(names)} (default: all)")
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("GRIDWAY_DATA") or None,
        metavar="FOLDER",
        help="the folder that holds movingai/ (default: $GRIDWAY_DATA, or else generated maps)",
    )
    parser.add_argument("--quick", action="store_true", help="do about a quarter of the work")
    parser.add_argument("--write", action="store_true", help="update results.md, the summaries and the chart")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.suites if name not in names]:
        parser.error(f"no suite is called {unknown[0]!r}; choose from {', '.join(names)}")

    for name in arguments.suites or names:
        suite = importlib.import_module(f"{suites.__name__}.{name}")
        heading = page.heading(name, suite.__doc__ or name)
        print(heading, end="\n\n", flush=True)
        try:
            tables = suite.run(Options(arguments.data, arguments.quick))
        except SystemExit as missing:
            if arguments.data or arguments.suites:
                raise
            print(f"Skipped: {missing}\n", flush=True)
            continue
        print(tables, end="\n\n", flush=True)
        if arguments.write:
            page.write(name, f"{heading}\n\n{tables}" + "\n\nMeasured with `--quick`." * arguments.quick)


if __name__ == "__main__":
    main()
