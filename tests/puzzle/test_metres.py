"""`meters=` is accepted wherever `metres=` is."""

import pytest

import gridway as gw

PLACES = {"start": (105, 215), "exits": (125, 205)}


@pytest.fixture
def ros_map(tmp_path):
    (tmp_path / "map.pgm").write_text("P2 3 2 255\n254 254 254\n254 254 254\n")
    file = tmp_path / "map.yaml"
    file.write_text(
        "image: map.pgm\nresolution: 10\norigin: [100, 200, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n"
    )
    return file


@pytest.mark.parametrize("spelling", ["metres", "meters"])
def test_either_spelling_gives_places_in_world_coordinates(ros_map, spelling):
    options = PLACES | {spelling: True}
    paths = [gw.load(ros_map, **options).solve(), gw.load(ros_map).replace(**options).solve()]
    for path in *paths, *gw.solve_many([ros_map], **options):
        assert path.cells[[0, -1]].tolist() == [[0, 0], [1, 2]]
    in_cells = {"start": (1, 1), spelling: False}
    assert (
        gw.load(ros_map, **in_cells).start.tolist() == gw.load(ros_map).replace(**in_cells).start.tolist() == [[1, 1]]
    )


@pytest.mark.parametrize(("metres", "meters"), [(True, True), (True, False), (False, True), (False, False)])
def test_both_spellings_at_once_are_an_error(ros_map, metres, meters):
    with pytest.raises(gw.ArgumentError, match="give only one"):
        gw.load(ros_map, metres=metres, meters=meters)
    with pytest.raises(gw.ArgumentError, match="give only one"):
        gw.load(ros_map).replace(metres=metres, meters=meters)
