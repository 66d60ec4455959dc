import pytest

from gridway.cli.field import command, in_chunks, in_memory


@pytest.fixture(autouse=True)
def small_parts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(in_chunks, "CHUNK_SIDE", 16)
    monkeypatch.setattr(in_chunks, "TILE_SIDE", 7)
    monkeypatch.setattr(in_memory, "TILE_SIDE", 7)
    monkeypatch.setattr(in_memory, "WINDOW_SIZE", (16, 32))


@pytest.fixture
def chunked(monkeypatch):
    """Call it to make every GeoTIFF count as large."""
    return lambda: monkeypatch.setattr(command, "MAX_CELLS_IN_MEMORY", 0)


@pytest.fixture(params=["in memory", "in chunks"])
def either_way(request, chunked):
    if request.param == "in chunks":
        chunked()
