"""A pytest plugin that checks which kernel modules each test file calls.

GRIDWAY_WATCH names a JSON file that lists modules by test file. The plugin skips the rest of a test file once it has
called them all, and finally rewrites the JSON file with the modules that were never called.
"""

import gc
import importlib
import json
import os
import sys
import threading
from pathlib import Path

import pytest

from gridway.search.choice.table import KERNELS

PACKAGE = "gridway._kernels."
unused_by_file = {}
unused = set()  # In the file that is running.


def skip_if_done():
    if not unused and threading.current_thread() is threading.main_thread():
        pytest.skip("this file has called its kernels")


def watched(original):
    """Wrap a compiled class or function to record its use. An instance also uses the modules of its bases and parts."""

    class Watcher(type):
        def __call__(cls, *arguments, **keywords):
            made = original(*arguments, **keywords)
            kinds = [base for part in (made, *gc.get_referents(made)) for base in type(part).__mro__]
            unused.difference_update(each.__module__.removeprefix(PACKAGE) for each in (original, *kinds))
            skip_if_done()
            return made

        def __getattr__(cls, name):
            return getattr(original, name)

        def __instancecheck__(cls, instance):
            return isinstance(instance, original)

    return Watcher(original.__name__, (), {})


def report_file():
    return Path(os.environ["GRIDWAY_WATCH"])


def pytest_collection_finish():
    unused_by_file.update({file: set(names) for file, names in json.loads(report_file().read_text()).items()})
    # Modules that gridway loads on first use must be imported before they can be patched.
    for name in "search.index.prepared_engine", "fleet.planner", "fleet.among", "fleet.traffic":
        importlib.import_module(f"gridway.{name}")
    in_table = [kernel.kind for kernel in KERNELS]  # These are compared by identity, so they are not wrapped.
    for name, module in list(sys.modules.items()):
        if name.startswith(("gridway", "tests")) and not name.startswith(PACKAGE):
            for attribute, value in list(vars(module).items()):
                home = getattr(value, "__module__", "") if callable(value) else ""
                if home.startswith(PACKAGE) and home != f"{PACKAGE}errors" and value not in in_table:
                    setattr(module, attribute, watched(value))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    global unused
    unused = unused_by_file[str(item.path)]
    skip_if_done()


def pytest_sessionfinish():
    report_file().write_text(json.dumps({file: sorted(names) for file, names in unused_by_file.items() if names}))
