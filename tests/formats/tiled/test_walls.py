"""Which layers, objects and tiles of a Tiled map are its walls."""

import contextlib
import json
import math
import os
import re
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import gridway as gw
from gridway.cli.solve.command import solve

FAULTS = Path(__file__).parents[1] / "faults"
SOLID = '<properties><property name="solid" type="bool" value="{}"/></properties>'
TILES = f'<tile id="0" type="rock">{SOLID.format("true")}</tile><tile id="1">{SOLID.format("false")}</tile>'
EXTERNAL = '<tileset firstgid="11" source="sets/a.tsx"/>'


def tmx(folder, body, **settings):
    settings = {"orientation": "orthogonal", "width": 4, "height": 2, "tilewidth": 8, "tileheight": 8} | settings
    attributes = " ".join(f'{key}="{value}"' for key, value in settings.items())
    (folder / "map.tmx").write_text(f"<map {attributes}>{body}</map>")
    return folder / "map.tmx"


def layer(name, tiles, more=""):
    return f'<layer name="{name}" width="4" height="2" {more}><data encoding="csv">{tiles},0,0,0,0</data></layer>'


def objects(body, name="things", more=""):
    return f'<objectgroup name="{name}" {more}>{body}</objectgroup>'


def box(col, more="", inside=""):
    return f'<object x="{8 * col}" y="8" width="8" height="8" {more}>{inside}</object>'


def tileset(folder, text=f'<tileset tilewidth="8" tileheight="8">{TILES}</tileset>'):
    (folder / "sets").mkdir(exist_ok=True)
    (folder / "sets" / "a.tsx").write_text(text)


def walls(file, **options):
    return "/".join("".join(".#"[wall] for wall in row) for row in gw.load(file, **options).grid.walls.tolist())


@pytest.mark.parametrize(
    ("name", "flags", "steps", "suggested"),
    [
        ("two_layers", "--layer rocks --layer trees", 6, "--layer rocks, --layer trees"),
        ("property", "--property collides", 4, "--property collides"),
        ("objects", "--layer walls", 4, "--layer walls"),
        ("full_ground", "--legend floor=30", 4, "--legend floor=30 "),
        ("isometric", "", 4, None),
    ],
)
def test_the_command(name, flags, steps, suggested):
    arguments = [str(FAULTS / f"{name}.tmx"), "--start", "0,0", "--goal", "0,2"]
    assert CliRunner().invoke(solve, arguments + flags.split()).output.startswith(f"{steps} steps")
    if suggested:
        result = CliRunner().invoke(solve, arguments)
        assert result.exit_code == 2 and suggested in result.output


GAME = (
    f'<tileset firstgid="1">{TILES}</tileset>'
    + layer("rocks", "1,0,0,0")
    + '<group name="forest" offsetx="8">'
    + layer("trees", "0,2,0,0", 'visible="0"')
    + objects(box(0, 'name="well"') + box(1, 'class="crate"') + box(2, 'type="crate"', SOLID.format("true")))
    + "</group>"
)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"layer": ["trees", "rocks"]}, "#.#./...."),
        ({"layer": (1, "well", "rocks")}, "#.../.#.."),
        ({"layer": "things"}, "..../.###"),
        ({"layer": "crate"}, "..../..##"),
        ({"layer": ["forest", "rocks"]}, "#.#./.###"),
        ({"property": "solid"}, "#.../...#"),
        ({"layer": ["rocks", "trees", "well"], "property": "solid"}, "#.../.#.."),
        ({"layer": "things", "property": "solid"}, "..../...#"),
        ({"property": "solid", "legend": gw.Legend(wall="2", floor="1")}, "..#./...#"),
    ],
)
def test_the_walls_are_the_union(tmp_path, options, expected):
    assert walls(tmx(tmp_path, GAME), **options) == expected


@pytest.mark.parametrize("options", [{}, {"layer": "roof"}, {"property": "roof"}])
def test_the_error_lists_everything(tmp_path, options):
    with pytest.raises(gw.FormatError) as caught:
        gw.load(tmx(tmp_path, GAME), **options)
    listed = re.findall(r"(?:layer|property)='(\w+)'", str(caught.value))
    assert listed == ["rocks", "trees", "things", "forest", "crate", "well", "solid"]


@pytest.mark.parametrize("options", [{"layer": []}, {"layer": [1.5]}, {"layer": True}, {"property": ["solid"]}])
def test_bad_arguments(tmp_path, options):
    with pytest.raises(gw.ArgumentError, match=next(iter(options))):
        gw.load(tmx(tmp_path, GAME), **options)


def test_a_shared_name_is_resolved_by_number(tmp_path):
    file = tmx(tmp_path, objects(box(0), "a") + layer("a", "1,0,0,0") + objects(box(1, 'name="b"') + box(2), "b"))
    with pytest.raises(gw.FormatError, match=r"2 things called 'a'.*layer=1 \('a'\).*layer=2 \('a'\), layer='b'"):
        gw.load(file, layer="a")
    assert [walls(file, layer=name) for name in (1, 2, "b")] == ["#.../....", "..../#...", "..../.##."]


def test_a_name_that_is_also_a_number_asks(tmp_path):
    file = tmx(tmp_path, layer("", "1,0,0,0") + objects(box(0, 'name="1"') + box(1)))
    with pytest.raises(gw.FormatError, match=r"2 things called '1'.*layer='#1' \(''\).*layer=3 \('1'\)"):
        gw.load(file, layer="1")
    assert [walls(file, layer=name) for name in (1, "#1", "3")] == ["#.../....", "#.../....", "..../#..."]


def test_markers_are_not_walls_and_polylines_are_refused(tmp_path):
    markers = box(0, inside="<point/>") + box(1, inside="<text>Hello</text>") + '<object x="4" y="4"/>'
    assert walls(tmx(tmp_path, layer("a", "1,0,0,0") + objects(markers))) == "#.../...."
    file = tmx(tmp_path, objects(box(3) + '<object x="0" y="0"><polyline points="0,0 30,0 0,30"/></object>'))
    with pytest.raises(gw.FormatError, match=r"has a polyline.*without their polylines: layer=2"):
        gw.load(file, layer="things")
    assert walls(file, layer=2) == "..../...#"


def test_tiles_with_collision_shapes_ask(tmp_path):
    file = tmx(
        tmp_path, f'<tileset firstgid="1"><tile id="11">{objects(box(0))}</tile></tileset>' + layer("a", "1,2,12,0")
    )
    with pytest.raises(gw.FormatError, match=r"collision shapes, add legend=Legend\(wall='12,'\)"):
        gw.load(file)
    assert walls(file, legend=gw.Legend(wall="12,")) == "..#./...."


@pytest.mark.parametrize(
    "text",
    [
        f"<tileset>{TILES}</tileset>",
        '<tileset><tile id="0"><properties><property name="solid" value="True"/></properties></tile></tileset>',
        json.dumps({"tiles": [{"id": 0, "properties": [{"name": "solid", "type": "bool", "value": True}]}]}),
        json.dumps({"tileproperties": {"0": {"solid": True}}, "tiles": {"1": {"type": "grass"}}}),
    ],
)
def test_external_tilesets(tmp_path, text):
    tileset(tmp_path, text)
    file = tmx(tmp_path, EXTERNAL + layer("a", f"1,{0x8000_000B},12,13"))
    assert walls(file, property="solid") == ".#../...."
    with pytest.raises(gw.FormatError, match="property='solid'"):
        gw.load(file)


@pytest.mark.parametrize("fault", ["missing", "folder", "pipe", "huge", "damaged"])
def test_a_tileset_that_cannot_be_read(tmp_path, fault):
    (path := tmp_path / "sets" / "a.tsx").parent.mkdir()
    if fault == "folder":
        path.mkdir()
    elif fault == "pipe":
        getattr(os, "mkfifo", os.mkdir)(path)
    elif fault != "missing":
        path.write_text("<tileset")
        os.truncate(path, 2**27 if fault == "huge" else 5)
    file = tmx(tmp_path, f'<tileset firstgid="1">{TILES}</tileset>' + EXTERNAL + layer("a", "1,11,0,0"))
    message = {"missing": "is missing", "huge": "past the limit", "damaged": "not XML"}.get(fault, "not a regular file")
    with pytest.raises(gw.GridwayError, match=f"the tileset 'sets/a.tsx'.*{message}"):
        gw.load(file, property="solid")
    with pytest.raises(gw.FormatError, match=f"does not say which are walls.*layer='a'.*{message}"):
        gw.load(file)
    assert walls(file, layer="a") == "##../...."


def test_a_missing_template_may_be_a_wall(tmp_path):
    file = tmx(tmp_path, layer("a", "1,0,0,0") + objects('<object template="rock.tx" x="8" y="8"/>'))
    with pytest.raises(gw.FormatError, match=r"layer='a'.*the template 'rock\.tx' is missing"):
        gw.load(file)
    assert walls(file, layer="a") == "#.../...."


def test_a_property_of_a_layer_or_group_holds_for_all_in_it(tmp_path):
    true = SOLID.format("true")
    body = f'<tileset firstgid="1">{TILES}</tileset>' + layer("ground", "1,3,3,3")
    body += f'<group name="g">{true}{layer("fence", "0,0,3,0")}</group>'
    file = tmx(tmp_path, body + objects(true + box(1), "rocks") + objects(box(3), "signs"))
    assert walls(file, property="solid") == "#.#./.#.."
    assert walls(file, property="solid", layer="ground") == "#.../...."


@pytest.mark.parametrize(("truth", "legend"), [("true", {"floor": "1"}), ("false", {"wall": "1,2"})])
def test_a_property_that_marks_the_floor_offers_a_legend(tmp_path, truth, legend):
    tiles = TILES.replace("solid", "walkable").replace("true", truth)
    file = tmx(tmp_path, f'<tileset firstgid="1">{tiles}</tileset>' + layer("a", "1,2,0,0"))
    ((role, ids),) = legend.items()
    with pytest.raises(gw.FormatError, match=f"if true is floor, use .*{role}='{ids}'"):
        gw.load(file)
    assert walls(file, legend=gw.Legend(**legend)) == (".#../...." if truth == "true" else "##../....")


def test_a_legend_after_another_flag_names_its_own(tmp_path):
    tiles = f'<tileset firstgid="1">{TILES.replace("solid", "walkable")}</tileset>'
    file = tmx(tmp_path, tiles + layer("a", "1,2,2,2").replace(",0", ",2"))
    assert "use --legend floor=1 instead" in CliRunner().invoke(solve, [str(file)]).stderr


def test_a_property_that_is_never_true_is_refused(tmp_path):
    file = tmx(tmp_path, f'<tileset firstgid="1">{TILES.replace("true", "false")}</tileset>' + layer("a", "1,2,0,0"))
    with pytest.raises(gw.FormatError, match="'solid' is never true"):
        gw.load(file, property="solid")


@pytest.mark.parametrize("option", ["layer", "property"])
def test_broken_json_is_the_cause_whatever_the_option(tmp_path, option):
    (tmp_path / "map.json").write_text('{"height": 2,\n"layers": [{"data": [0, 1')
    with pytest.raises(gw.FormatError, match="line 2: this is not JSON"):
        gw.load(tmp_path / "map.json", **{option: "a"})


def test_a_property_that_is_not_boolean(tmp_path):
    tileset(tmp_path, f"<tileset>{TILES.replace('true', 'top')}</tileset>")
    with pytest.raises(gw.FormatError, match="'top', not true or false"):
        gw.load(tmx(tmp_path, EXTERNAL + layer("a", "11,0,0,0")), property="solid")


@pytest.mark.parametrize(
    ("settings", "inside", "more", "expected"),
    [
        ("", "", "", "..#./...."),
        ("", "", 'width="16"', "..##/...."),
        ("", "", 'rotation="90"', "..../..#."),
        ('objectalignment="topright"', "", "", "..../.#.."),
        ('objectalignment="center"', "", 'width="16" height="16"', ".##./.##."),
        ("", '<tileoffset x="-8" y="0"/>', 'width="16"', "##../...."),
    ],
)
def test_tile_objects(tmp_path, settings, inside, more, expected):
    tileset(tmp_path, f'<tileset tilewidth="8" tileheight="8" {settings}>{inside}{TILES}</tileset>')
    file = tmx(tmp_path, EXTERNAL + objects(f'<object gid="{0x8000_000B}" x="16" y="8" {more}/>'))
    assert walls(file, layer="things") == walls(file, layer="rock") == walls(file, property="solid") == expected


def test_an_isometric_tile_object_stands_on_its_position(tmp_path):
    body = objects('<object gid="1" x="16" y="8" width="8" height="8"/>')
    assert walls(tmx(tmp_path, body, orientation="isometric", tilewidth=16), layer="things") == ".#../...."


def test_templates(tmp_path):
    tileset(tmp_path)
    templates = {
        "rock.tx": '<template><tileset firstgid="1" source="a.tsx"/><object gid="1" width="8" height="8"/></template>',
        "pond.tj": json.dumps(
            {"type": "template", "object": {"name": "pond", "width": 16, "height": 8, "ellipse": True}}
        ),
    }
    for name, text in templates.items():
        (tmp_path / "sets" / name).write_text(text)
    body = '<object template="sets/rock.tx" x="0" y="8"/><object template="sets/pond.tj" x="8" y="8" width="24"/>'
    file = tmx(tmp_path, EXTERNAL + objects(body))
    assert walls(file, layer=["rock", "pond"]) == "#.../.###"
    (tmp_path / "sets" / "pond.tj").unlink()
    for name in "things", "rock":
        with pytest.raises(gw.FormatError, match=r"the template 'sets/pond\.tj' is missing"):
            gw.load(file, layer=name)


def is_inside(shape, x, y, width, height, points):
    if shape == "ellipse":
        return math.hypot(2 * x / width - 1, 2 * y / height - 1) < 1
    if shape == "capsule":
        radius = min(width, height) / 2
        return math.dist((x, y), (np.clip(x, radius, width - radius), np.clip(y, radius, height - radius))) < radius
    if shape == "polygon":
        angles = [math.atan2(py - y, px - x) for px, py in points]
        turned = sum(math.remainder(b - a, math.tau) for a, b in zip(angles, angles[1:] + angles[:1], strict=True))
        return round(turned / math.tau) % 2 == 1
    return 0 < x < width and 0 < y < height


@given(
    st.sampled_from(["orthogonal", "isometric", "hexagonal", "staggered"]),
    st.sampled_from(["rectangle", "ellipse", "capsule", "polygon"]),
    st.integers(0, 2**32),
)
def test_an_object_blocks_the_centres_that_it_covers(tmp_path, orientation, shape, seed):
    random = np.random.default_rng(seed)
    x, y, width, height, rotation, left, top = random.uniform([0, 0, 1, 1, -360, -9, -9], [70, 60, 70, 70, 360, 9, 9])
    points = random.uniform(-50, 50, (6, 2)).tolist()
    item = {"x": x, "y": y, "width": width, "height": height, "rotation": rotation}
    item[shape] = [{"x": px, "y": py} for px, py in points] if shape == "polygon" else True
    group = {"type": "objectgroup", "name": "a", "offsetx": left, "offsety": top, "objects": [item]}
    settings = {"orientation": orientation, "width": 9, "height": 8, "tilewidth": 14, "tileheight": 10}
    settings |= {"hexsidelength": 4, "staggeraxis": "xy"[seed % 2], "staggerindex": ("odd", "even")[seed // 2 % 2]}
    (file := tmp_path / "map.json").write_text(json.dumps(settings | {"layers": [group]}))
    maze = gw.load(file, layer="a")
    if orientation == "isometric":
        x, y = (x - y) * 0.7 + 56, (x + y) / 2
    for cell in np.ndindex(8, 9):
        point = complex(*maze.frame.to_world(cell)) - complex(x + left, y + top)
        point *= np.exp(-1j * math.radians(rotation))
        if orientation == "isometric":
            point = complex(point.imag + point.real / 1.4, point.imag - point.real / 1.4)
        assert maze.grid.walls[cell] == is_inside(shape, point.real, point.imag, width, height, points)


def test_a_centre_on_an_edge_belongs_to_the_object_that_begins_there(tmp_path):
    assert walls(tmx(tmp_path, objects('<object x="4" y="4" width="16" height="8"/>')), layer="things") == "##../...."


def test_long_outlines_are_refused(tmp_path):
    zigzag = " ".join(f"{index},{index % 2 * 32768}" for index in range(4096))
    with pytest.raises(gw.LimitError, match="crossings"):
        gw.load(tmx(tmp_path, objects(f'<object><polygon points="{zigzag}"/></object>'), height=4096), layer="things")


@given(st.integers(0, len(GAME)), st.sampled_from(["", "nan", "1e999", "e308", "-", '"', "x"]), st.integers(0, 2))
def test_any_damage_gives_a_maze_or_an_error(tmp_path, place, damage, cut):
    file = tmx(tmp_path, GAME[:place] + damage + GAME[place + cut :])
    for options in {}, {"layer": ["forest", "rocks"]}, {"property": "solid"}:
        with contextlib.suppress(gw.GridwayError):
            assert gw.load(file, **options).grid.shape == (2, 4)


def test_the_command_picks_objects_by_class_and_by_name(tmp_path):
    crate = '<object class="crate" x="8" y="0" width="8" height="8"/>'
    pond = '<object name="pond" x="8" y="8" width="8" height="8"><ellipse/></object>'
    file = tmx(tmp_path, f'<objectgroup name="props">{crate}{pond}</objectgroup>', width=3, height=3)
    result = CliRunner().invoke(
        solve, [str(file), *["--layer", "crate", "--layer", "pond", "--start", "0,0", "--goal", "0,2"]]
    )
    assert result.output.startswith("6 steps, 48 px\nS#E\n↓#↑\n→→↑\n")
