"""A pytest plugin that fails unless the tests call each kernel module in GRIDWAY_WATCH, and stops once they have."""

import gc
import importlib
import os
import sys

from gridway.search.choice.table import KERNELS

PACKAGE = "gridway._kernels."
unused = {PACKAGE + name for name in os.environ.get("GRIDWAY_WATCH", "").split()}


def watched(original):
    """Wrap a compiled class or function to record its use. An instance also uses the modules of its bases and parts."""

    class Watcher(type):
        def __call__(cls, *arguments, **keywords):
            made = original(*arguments, **keywords)
            kinds = [base for part in (made, *gc.get_referents(made)) for base in type(part).__mro__]
            unused.difference_update(each.__module__ for each in (original, *kinds))
            if not unused:
                os._exit(0)  # Hypothesis would catch an exception.
            return made

        def __getattr__(cls, name):
            return getattr(original, name)

        def __instancecheck__(cls, instance):
            return isinstance(instance, original)

    return Watcher(original.__name__, (), {})


def pytest_collection_finish():
    # Modules that gridway loads on first use must be imported before they can be patched.
    for name in "search.index.prepared_engine", "fleet.planner", "fleet.among", "fleet.traffic":
        importlib.import_module(f"gridway.{name}")
    in_table = [kernel.kind for kernel in KERNELS]  # These are compared by identity, so they are not wrapped.
    for name, module in list(sys.modules.items()):
        if name.startswith(("gridway", "tests")) and not name.startswith(PACKAGE):
            for attribute, value in list(vars(module).items()):
                if callable(value) and getattr(value, "__module__", "").startswith(PACKAGE) and value not in in_table:
                    setattr(module, attribute, watched(value))


def pytest_sessionfinish(session):
    print("never called:", *sorted(unused))
    session.exitstatus = 1
