import pytest

from gridway.stress import failures


@pytest.fixture(autouse=True)
def _without_experiments(monkeypatch):
    """Skip the experiments for hints. They take most of a short search's time, and have their own tests."""
    monkeypatch.setattr(failures, "SECONDS", 0)
