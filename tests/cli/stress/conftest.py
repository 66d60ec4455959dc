import pytest

from gridway.stress import hunt


@pytest.fixture(autouse=True)
def _without_experiments(monkeypatch):
    """They take most of a short search's time, and have tests of their own."""
    monkeypatch.setattr(hunt, "SECONDS", 0)
