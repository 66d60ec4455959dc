"""Starts the installed command. It stands outside the package because it must run before NumPy loads."""

import gc
import os

THREADS = "OPENBLAS_NUM_THREADS"


def main() -> None:
    """Load NumPy without the pool of threads that it starts for linear algebra, then run the command."""
    gc.disable()
    if THREADS not in os.environ:
        os.environ[THREADS] = "1"
        import numpy  # noqa: F401

        del os.environ[THREADS]  # Programs that the command runs must not inherit it.

    from gridway.cli import app

    # Modules are never garbage. Sparing them the collector, now and at exit, saves more time than Click takes to load.
    gc.freeze()
    gc.enable()
    app.main()
