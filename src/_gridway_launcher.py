"""Entry point of the installed command. It is outside the package because it must run before NumPy is imported."""

import gc
import os

THREADS = "OPENBLAS_NUM_THREADS"


def main() -> None:
    """Import NumPy without its thread pool for linear algebra, then run the command."""
    gc.disable()
    if THREADS not in os.environ:
        os.environ[THREADS] = "1"
        import numpy  # noqa: F401

        del os.environ[THREADS]  # Programs that the command runs must not inherit it.

    from gridway.cli import app

    # Modules are never garbage. Excluding them from collection, now and at exit, saves more time than importing Click.
    gc.freeze()
    gc.enable()
    app.main()
