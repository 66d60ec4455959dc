import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, is_hypothesis_test, settings

settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.explicit, Phase.generate, Phase.shrink],
    report_multiple_bugs=False,
)
settings.register_profile("fresh", settings.get_profile("repeatable"), derandomize=False, print_blob=True)
settings.load_profile("repeatable")


def pytest_addoption(parser):
    parser.addoption("--examples", type=int, help="the most examples that a Hypothesis test draws")


def pytest_collection_modifyitems(config, items):
    if examples := config.getoption("examples"):
        for test in {getattr(item, "function", None) for item in items}:
            # A profile cannot overrule a test's own settings, and Hypothesis has no public way to.
            if is_hypothesis_test(test):
                own = test._hypothesis_internal_use_settings
                test._hypothesis_internal_use_settings = settings(own, max_examples=min(examples, own.max_examples))


@pytest.fixture(autouse=True)
def _independent_examples(monkeypatch):
    """Hypothesis follows each example with five near copies, which would leave a sixth as many different worlds."""
    monkeypatch.setattr(
        "hypothesis.internal.conjecture.engine.ConjectureRunner.generate_mutations_from", lambda *_: None
    )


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


@pytest.fixture
def cluster():
    """Two Dask worker processes on loopback."""
    import distributed

    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as made:
        yield made
