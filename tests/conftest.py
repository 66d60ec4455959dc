import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of public data with known answers."""
    folder = os.environ.get("GRIDWAY_DATA")
    if not folder:
        pytest.skip("GRIDWAY_DATA does not name the folder of public test data")
    return Path(folder)
