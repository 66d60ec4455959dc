"""`gw.load` on text, tables and Moving AI maps."""

import io
import json
import math
import tracemalloc

import numpy as np
import oracle
import pytest
from budget import examples
from hypothesis import given
from hypothesis import strategies as st

import gridway as gw

ROWS = ["S.#.", "#.#E", "...."]
COSTS = [[1, 12, 3], [0.5, math.inf, 250]]
BITS = [[0, 1, 0], [0, 0, 0]]
MAP = "type octile\nheight 2\nwidth 3\nmap\n.ST\nG..\n"


def table(rows, separator=",", cell="{}"):
    return "".join(separator.join(map(cell.format, row)) + "\n" for row in rows)


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mazes")

    def run(name, content, legend=None, **keywords):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return gw.load(folder / name, legend=legend and gw.Legend(**legend), **keywords)

    return run


MARKED = [
    ("a.txt", "3 4\n" + table(ROWS, " ")),
    ("a.MAP", table(ROWS, "")),
    ("a", json.dumps(ROWS)),
    ("a.txt", "maps = [\n  'S.#.',\n\n  '#.#E', '....',\n]"),
    ("a.txt", f"grid = {[list(row) for row in ROWS]}"),
    ("a.txt", table(ROWS, ", ", '"{}"')),
    ("a.CSV", "\ufeff" + table(ROWS).replace("\n", "\r\n")),
    ("a.csv", "sep=;\nThe first level;;;\n;;;\n" + table(ROWS, ";") + ";;;\n"),
    ("a.csv", "left,middle,next,right\n" + table(ROWS)),
    ("a.csv", "0,1,2,3\n" + table(ROWS)),
    ("a.csv", ",0,1,2,3\n" + table([str(number), *row] for number, row in enumerate(ROWS))),
    ("a.csv", "3,4\n" + table(ROWS).replace("\n", ",\n")),
    ("a.csv", table(ROWS).replace(".", "")),
    ("a.csv", "3 4\n" + table(ROWS)),
    ("a.csv", "3x4,,,\n" + table(ROWS)),
    ("a.txt", table(ROWS, "\xa0")),
    ("a.csv", table(ROWS, "")),
    ("a.csv", table([[row] for row in ROWS], cell='"{}"')),
    ("a.csv", "A,B,C,D\n" + table(ROWS)),
    ("a.csv", ",1,2,3,4\n" + table([str(number), *row] for number, row in enumerate(ROWS, 1))),
    ("a.txt", "```text\n" + table(ROWS, "") + "```\n"),
    ("a.txt", 'maze = """\n' + table(ROWS, "") + '"""'),
    ("a.txt", "".join(f"{list(row)}\n" for row in ROWS)),
    ("a.txt", str(np.array([list(row) for row in ROWS]))),
    ("a.tsv", table(ROWS, "\t")),
    ("a.tsv", table(ROWS, "\t").replace(".", "")),
    ("a.json", "\ufeff" + json.dumps(ROWS, indent=2)),
    ("a.json", json.dumps([list(row) for row in ROWS])),
    ("a.npy", npy(np.array(ROWS))),
    ("a.bin", npy(np.array([list(row) for row in ROWS], "S1"))),
]


@pytest.mark.parametrize(("name", "content"), MARKED, ids=range(len(MARKED)))
def test_marks_in_any_form(load, name, content):
    maze = load(name, content)
    assert maze.grid.walls.tolist() == [[cell == "#" for cell in row] for row in ROWS]
    assert (maze.start.tolist(), maze.exits.tolist(), maze.solve().cost) == ([[0, 0]], [[1, 3]], 6)


WEIGHTED = [
    ("a.csv", table(COSTS)),
    ("a.csv", table(COSTS, ";").replace(".", ",")),
    ("a.txt", "# made by savetxt\n" + table(COSTS, " ", "{:.18e}")),
    ("a.txt", "2 3\n" + table(COSTS, " ", "{:>5}")),
    ("a.txt", "1\n2 3\n" + table(COSTS, " ")),
    ("a.txt", f"np.array({COSTS})"),
    ("a.txt", str(np.array(COSTS))),
    ("a.txt", repr(np.array(COSTS, np.float32))),
    ("a.txt", f"hills = [{COSTS[0]},  # the 'top' row\n {COSTS[1]}]  # done"),
    ("a.txt", f"{COSTS[0]}\n{COSTS[1]}\n"),
    ("a.csv", '"","V1","V2","V3"\n' + table([f'"{number}"', *row] for number, row in enumerate(COSTS, 1))),
    ("a.csv", "c0,c1,c2\n" + table([number, *row] for number, row in enumerate(COSTS, 1))),
    ("a.csv", "row,c0,c1,c2\nno.,km,km,km\n" + table([number, *row] for number, row in enumerate(COSTS))),
    ("a.csv", ",a,b,c\n" + table([number, *row] for number, row in enumerate(COSTS))),
    ("a.json", json.dumps(COSTS)),
    ("a.npy", npy(np.asfortranarray(COSTS).astype(">f4"))),
]


@pytest.mark.parametrize(("name", "content"), WEIGHTED, ids=range(len(WEIGHTED)))
def test_costs_in_any_form(load, name, content):
    grid = load(name, content).grid
    assert np.where(grid.walls, math.inf, grid.costs).tolist() == COSTS


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.csv", table),
        ("a.txt", lambda rows: table(rows, " ", "{:.1f}")),
        ("a.json", json.dumps),
        ("a.npy", lambda rows: npy(np.array(rows))),
    ],
)
@pytest.mark.parametrize(("wall", "floor"), [(1, 0), (0, 1), (255, 0), (0, 255), (100, 0), (-1, 0)])
def test_two_numbers_need_the_legend(load, name, write, wall, floor):
    content = write(np.where(BITS, wall, floor).tolist())
    with pytest.raises(gw.FormatError, match=rf"legend=Legend\(wall='{wall}'\)"):
        load(name, content)
    assert load(name, content, {"wall": str(wall)}, start=(0, 0), exits=(0, 2)).solve().cost == 4


@pytest.mark.parametrize(
    ("name", "content", "legend", "cost"),
    [
        ("a.csv", "S,12,E\n1,2.5,1", None, 5.5),
        ("a.csv", "S,9,E\n1,~,1", {"costs": {"~": 3}}, 6),
        ("a.csv", "S,inf,E\n2,2,2", None, 7),
        ("a.csv", "S,-1,E\n1,10,1", {"wall": "-1"}, 13),
        ("a.csv", "S,1,E\n0,0,0", {"costs": "digits"}, 1),
        ("a.csv", "S,9,E\n2,2,2", {"costs": {"9": 0.5}}, 1.5),
        ("a.json", "[[2, 1, 3], [0, 0, 0]]", {"wall": "1", "start": "2", "exit": "3"}, 4),
        ("a.txt", "S 12 E\n1 2 1", {"costs": "digits"}, 5),
        ("a.txt", "2 3\nS9E\n121", {"costs": "digits"}, 5),
        ("a.txt", "3\nS1E\n010\n000", {"wall": "1"}, 6),
        ("a.txt", "1 1\nS 1\n2 E", {"costs": "digits"}, 2),
        ("a.txt", "S 12 E", {"via": "21"}, 7),
    ],
)
def test_marks_among_numbers(load, name, content, legend, cost):
    assert load(name, content, legend).solve().cost == cost


def test_empty_cells_inside_a_frame_are_floor(load):
    maze = load("a.csv", ",,,,,\n,#,#,,#,#\n,#,S,,E,#\n,#,#,,#,#\n")
    assert (maze.grid.shape, maze.solve().steps) == ((3, 5), 2)


def test_true_is_a_wall_unless_the_legend_differs(load):
    mask = np.array(BITS, bool)
    assert load("a.npy", npy(mask)).grid.walls.tolist() == mask.tolist()
    assert load("a.json", json.dumps(mask.tolist()), {"wall": "0"}).grid.walls.tolist() == (~mask).tolist()


def test_planes(load):
    planes = [[[1, 9]], [[2, 3]]]
    for name, content in ("a.json", json.dumps(planes)), ("a.npy", npy(np.array(planes))):
        assert load(name, content, start=(0, 0, 0), exits=(1, 0, 1)).solve().cost == 5


@examples(40)
@given(st.integers(0, 2**32), st.sampled_from(["orthogonal", "octile"]))
def test_tables_of_costs_match_the_oracle(load, seed, moves):
    costs = np.random.default_rng(seed).choice([0, 1, 2, 17, 0.25, math.inf], (4, 5))
    costs[0, 0] = costs[3, 4] = 3
    expected = oracle.distance(oracle.World(costs == math.inf, costs=costs, moves=moves), [(0, 0)], [(3, 4)])
    for name, content in ("a.csv", table(costs)), ("a.json", json.dumps(costs.tolist())), ("a.npy", npy(costs)):
        path = load(name, content, start=(0, 0), exits=(3, 4), moves=moves).solve()
        assert (path.cost if path else math.inf) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["a.map", "a.txt"])
def test_a_moving_ai_map_is_octile_and_has_no_marks(load, name):
    assert load(name, MAP).start is None
    assert load(name, MAP, start=(0, 0), exits=(1, 2)).solve().cost == pytest.approx(1 + math.sqrt(2))
    assert load(name, "The arena\n" + MAP, start=(0, 0), exits=(1, 2), moves="orthogonal").solve().cost == 3


def test_a_legend_changes_the_letters_of_a_moving_ai_map(load):
    maze = load("a.map", MAP, {"start": "G", "exit": "T", "costs": {"S": 9}})
    assert maze.solve().cost == pytest.approx(1 + math.sqrt(2)) and maze.grid.costs[0, 1] == 9
    assert load("a.map", MAP, {"wall": "S"}).grid.walls.tolist() == [[False, True, True], [False] * 3]


@pytest.mark.parametrize("legend", [None, {"costs": "digits"}])
@pytest.mark.parametrize(("name", "separator"), [("a.txt", " "), ("a.csv", ","), ("a.tsv", "\t")])
@pytest.mark.parametrize("rows", [[[2, 2], [1, 5], [3, 4]], [[2, 3], [1, 1], [1, 1], [1, 1]], [[3, 2], *[[9, 12]] * 3]])
def test_two_costs_that_are_also_the_size_are_ambiguous_and_the_advice_works(load, rows, name, separator, legend):
    size, whole = f"{len(rows) - 1}x2", f"{len(rows)}x2"
    with pytest.raises(gw.FormatError, match=f"line 1: .* size as {size}, or put the line {whole} above"):
        load(name, table(rows, separator), legend)
    for line, meant in (size, rows[1:]), (whole, rows):
        costs = load(name, f"{line}\n{table(meant, separator)}", {"costs": "digits"}).grid.costs
        assert costs.tolist() == meant


@pytest.mark.parametrize("rows", [[[1, 2], [3, 4]], [[2, 1], [1, 1]], [[2, 5], [1, 1], [1, 1]], [[1, 2, 3], [1, 1, 1]]])
@pytest.mark.parametrize("legend", [None, {"costs": "digits"}])
def test_small_tables_of_costs_keep_their_first_row(load, rows, legend):
    for name, separator in ("a.txt", " "), ("a.csv", ","):
        assert load(name, table(rows, separator), legend).grid.costs.tolist() == rows


def test_a_text_may_name_its_keys_and_doors(load):
    text = "The vault\nkeys=a doors=A\na.S.AE\n"
    assert load("a.txt", text).solve().steps == 7
    assert load("a.txt", text, {"keys": "A", "doors": "a"}).solve().steps == 3
    assert gw.Maze.parse(text, gw.Legend(keys="a", doors="A")).solve().steps == 7


def test_format_overrides_the_extension(load):
    assert load("a.png", "S.E", format="TXT").solve().steps == 2
    with pytest.raises(gw.ArgumentError, match="movingai"):
        load("a.txt", "S.E", format="docx")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "1,2,3\n4,5\n", "line 2: this row has no cell in column 3"),
        ("a.csv", "1,2,3\n4,,6\n", "line 2: this row has no cell in column 2"),
        ("a.csv", "1,,3\n4,,6\n", "line 1: this row has no cell in column 2"),
        ("a.csv", "1,2x,3\n4,5,6\n", "line 1: '2x' in column 2"),
        ("a.csv", "1,2\n4,nan\n", "line 2: nan at"),
        ("a.csv", "1,234;2\n4;5\n", "decimals or thousands"),
        ("a.csv", "0,1,2,3,4\n5,5,5,5,5\n", "labels"),
        ("a.csv", "2,4\nS,.,E\n.,.,.\n", "size of 2×4"),
        ("a.csv", "2x4\n1,5,1\n3,4,1\n", "size of 2×4"),
        ("a.csv", "1,2,3\nS,.,.\n.,#,E\n", "line 1: this row counts from 1"),
        ("a.csv", "0,S,.\n1,.,#\n2,.,E\n", "the first column counts from 0"),
        ("a.csv", "S,.,.\n.,#,E\n\nS,.,.\n.,.,E\n", "line 4: a second maze"),
        ("a.txt", "2\n1 2\nSE\n1 3\nS.E\n", "line 1: this line counts 2 cases.*gridway judge runner"),
        ("a.json", b'\xef\xbb\xbf["S.",\n"\xe9E"]', "line 2: byte 0xe9 is not UTF-8"),
        ("a.csv", "", "empty"),
        ("a.txt", '["S.", "E"]', "string 2: this row has 1 cell"),
        ("a.txt", '["SE"]\n["SE"]', "line 2: a second list"),
        ("a.json", "[[1, 2],\n [3 4]]", "line 2: not JSON"),
        ("a.json", "[[1, 2], [3]]", "row 2: it has 1 cell"),
        ("a.json", "[[1, null]]", "number or one character"),
        ("a.json", '{"maze": []}', "array of rows"),
        pytest.param("a.json", "[" * 100_000, "nested too deeply", id="deep"),
        ("a.npy", npy(np.array([[None]])), "not object"),
        ("a.npy", npy(np.ones(3)), "1-D"),
        ("a.npy", npy(np.ones((3, 3)))[:-1], "cut short"),
        ("a.npy", "S.E", "not a .npy file"),
    ],
)
def test_a_bad_file_names_its_cause(load, name, content, cause):
    with pytest.raises(gw.FormatError, match=cause):
        load(name, content)


@pytest.mark.parametrize("keywords", [{"radius": 0.2}, {"metres": True}, {"grid": None}, {"goal": (0, 0)}])
def test_keywords_that_do_not_apply_are_refused(load, keywords):
    with pytest.raises(gw.ArgumentError):
        load("a.txt", "S.E", **keywords)


def npy_header(shape):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": shape})
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "length", "cause"),
    [
        ("a.npy", npy_header((10**6, 10**6)), None, "past the limit"),
        ("a.npy", npy_header((20_000, 20_000)), None, "cut short"),
        ("a.map", b"type octile\nheight 99999\nwidth 99999\nmap\n", None, "past the limit"),
        ("a.csv", b"#," * 10_000 + b"\n#,#" * 10_000, None, "far more than"),
        ("a.txt", b"S E", 2**30, "past the limit"),
        ("a.csv", b"S,E", 2**30, "past the limit"),
        ("a.json", b"[[", 2**28, "past the limit"),
    ],
    ids=range(7),
)
def test_huge_sizes_are_refused_before_memory_is_taken(tmp_path, name, content, length, cause):
    with open(tmp_path / name, "wb") as file:
        file.write(content)
        file.truncate(length)
    tracemalloc.start()
    try:
        with pytest.raises(gw.GridwayError, match=cause):
            gw.load(tmp_path / name)
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()


FENCED = "2 2\n+  +--+\n|S    |\n+  +  +\n|  | G \n+--+--+\n"
SAMPLES = [content for _, content in MARKED + WEIGHTED] + [MAP, FENCED, "[[[1,0]],[[0,0]]]", "2 2\nS█\n E"]
PIECES = st.sampled_from([bytes([byte]) for byte in b"\n\t ,;\"'[]{}()+-|o019.eSE#\0"] + [b"", b"1e999", b"nan"])
LEGENDS = [None, {"wall": "1"}, {"wall": "-1"}, {"costs": "digits"}, {"start": "2", "fire": "."}, {"wall": " "}]


@st.composite
def damaged(draw):
    sample = draw(st.sampled_from(SAMPLES))
    content = bytearray(sample if isinstance(sample, bytes) else sample.encode())
    for _ in range(draw(st.integers(0, 4))):
        place = draw(st.integers(0, len(content)))
        content[place : place + draw(st.sampled_from([0, 1, 1, 3, 999]))] = draw(PIECES | st.binary(max_size=2))
    return bytes(content)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("format", ["text", "plain", "walls", "csv", "json", "npy", "movingai"])
@examples(120)
@given(damaged() | st.lists(PIECES).map(b"".join) | st.binary(), st.sampled_from(LEGENDS))
def test_any_bytes_give_a_maze_or_a_gridway_error(load, format, content, legend):
    try:
        maze = load("any", content, legend, format=format)
    except gw.GridwayError as error:
        assert str(error)
    else:
        assert maze.grid.walls.size > 0


def test_a_counting_column_with_another_name_is_ambiguous(load):
    with pytest.raises(gw.FormatError, match="'left' counts the rows"):
        load("a.csv", "left,right\n1,5\n2,5\n3,5\n")


@pytest.mark.parametrize(
    ("content", "shape"), [("3\n0 1 0\n0 0 0\n0 0 0\n", (3, 3)), ("3 2\n0.0 1.0\n0.0 0.0\n0.0 0.0\n", (3, 2))]
)
def test_a_size_above_a_square_or_narrow_table(load, content, shape):
    assert load("a.csv", content.replace(" ", ","), {"wall": "1"}).grid.shape == shape


@pytest.mark.parametrize("text", ['["S.", "#E"]', "maps = [\n 'S.',\n '#E']", '{"S.", "#E"};'])
def test_parse_sends_a_pasted_list_to_load(load, text):
    with pytest.raises(gw.FormatError, match=r"gw\.load"):
        gw.Maze.parse(text)
    assert load("a.txt", text).solve().steps == 2


@pytest.mark.parametrize("dtype", ["<U1", ">U1", "U3", "S1", "S2"])
@pytest.mark.parametrize("order", "CF")
def test_wide_tables_of_characters_agree_with_text(load, dtype, order):
    cells = np.random.default_rng(0).choice(list(".#25"), (4, 100)).astype(dtype, order=order)
    cells[0, 0], cells[-1, -1] = "S", "E"
    rows = cells.astype(str).tolist()
    plain = gw.Maze.parse(rows, gw.Legend(costs={"2": 2, "5": 5}))
    for name, content in ("a.npy", npy(cells)), ("a.csv", table(rows)), ("a.json", json.dumps(rows)):
        maze = load(name, content)
        assert np.array_equal(maze.grid.walls, plain.grid.walls) and np.array_equal(maze.exits, plain.exits)
        assert np.array_equal(maze.grid.costs[~maze.grid.walls], plain.grid.costs[~plain.grid.walls])


def test_an_array_of_characters_names_the_row_of_an_unknown_one(load):
    with pytest.raises(gw.FormatError, match=r"row 2: .*'\?'"):
        load("a.npy", npy(np.array([list("S."), list("?E")])))


@pytest.mark.parametrize(
    "line", ["keys=ab doors=AB", " Keys = ab\tDoors = AB ", "keys=ab, doors=AB", "keys=ab;doors=AB", "doors=AB keys=ab"]
)
def test_a_line_names_the_keys_however_it_is_typed(tmp_path, line):
    (file := tmp_path / "keys.txt").write_text(f"{line}\nabS.ABE\n")
    assert gw.load(file).solve().cost == 8
