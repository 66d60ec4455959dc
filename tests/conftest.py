import os
from pathlib import Path

import pytest
from budget import FULL
from hypothesis import HealthCheck, Phase, settings


def pytest_addoption(parser):
    parser.addoption(
        "--examples", type=int, default=FULL, metavar="PERCENT", help="the share of Hypothesis's examples to draw"
    )
    parser.addoption("--fresh", action="store_true", help="draw other examples on every run")


def pytest_configure(config):
    settings.register_profile(
        "gridway",
        max_examples=config.getoption("examples"),
        derandomize=not config.getoption("fresh") and config.getoption("hypothesis_seed") is None,
        print_blob=config.getoption("fresh"),
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.explicit, Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
    )
    settings.load_profile("gridway")


@pytest.fixture(autouse=True)
def _usual_terminal(monkeypatch):
    """What the command prints must not depend on the terminal, or the CI service, that runs the tests."""
    for name in "NO_COLOR", "FORCE_COLOR", "COLORTERM", "TTY_COMPATIBLE", "TTY_INTERACTIVE":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setenv("LINES", "60")


@pytest.fixture(scope="session")
def data():
    """The folder of public data with known answers."""
    folder = os.environ.get("GRIDWAY_DATA")
    if not folder:
        pytest.skip("GRIDWAY_DATA does not name the folder of public test data")
    return Path(folder)


def local_cluster():
    """Two Dask worker processes on loopback."""
    import distributed

    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as made:
        yield made


cluster = pytest.fixture(local_cluster, scope="session", name="cluster")
# For a test that removes a worker permanently.
own_cluster = pytest.fixture(local_cluster, name="own_cluster")
