"""`meters=` is accepted wherever `metres=` is."""

import pytest

import gridway as gw

PLACES = {"start": (105, 215), "exits": (125, 205)}


@pytest.fixture
def raster(tmp_path):
    file = tmp_path / "costs.asc"
    file.write_text("ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\n1 1 1\n1 1 1\n")
    return file


@pytest.mark.parametrize("spelling", ["metres", "meters"])
def test_either_spelling_gives_places_in_world_coordinates(raster, spelling):
    options = PLACES | {spelling: True}
    paths = [gw.load(raster, **options).solve(), gw.load(raster).replace(**options).solve()]
    for path in *paths, *gw.solve_many([raster], **options):
        assert path.cells[[0, -1]].tolist() == [[0, 0], [1, 2]]
    in_cells = {"start": (1, 1), spelling: False}
    assert gw.load(raster, **in_cells).start.tolist() == gw.load(raster).replace(**in_cells).start.tolist() == [[1, 1]]


@pytest.mark.parametrize(("metres", "meters"), [(True, True), (True, False), (False, True), (False, False)])
def test_both_spellings_at_once_are_an_error(raster, metres, meters):
    with pytest.raises(gw.ArgumentError, match="give only one"):
        gw.load(raster, metres=metres, meters=meters)
    with pytest.raises(gw.ArgumentError, match="give only one"):
        gw.load(raster).replace(metres=metres, meters=meters)
