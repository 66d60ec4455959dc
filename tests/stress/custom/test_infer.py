"""The shape that is inferred from a sample, and that generated and shrunk inputs keep it."""

from itertools import islice

import pytest

from gridway.base.errors import FormatError
from gridway.stress.custom.boards import suite_of
from gridway.stress.custom.find_layout import read_samples
from gridway.stress.custom.infer import ShapeFlags, as_flags, infer_shape
from gridway.stress.custom.shrinkers import board_shrinkers

SAMPLES = {
    "2 3\nS.#\n#.E\n": {"layout": "rows columns / grid", "cells": ".#", "marks": "SE"},
    "2\n3 2\n@.*\n##.\n2 1\n.@\n": {"layout": "cases / columns rows / grid", "cells": ".#*", "marks": "@"},
    "1 4\n*.bX\n\n2 2\n*#\nXX\n\n0 0\n": {"layout": "rows columns / grid / 0 0", "marks": "*"},
    "2\n5 4\n3 9\n1\n7\n0\n": {"layout": "side / grid / 0", "marks": "", "cells=": "1..9"},
    "2 7\n30 92\n0 85\n": {"layout": "side a / grid", "a=": "1..7", "cells=": "0..92"},
    "2 4 3\n0111\n1100\n": {"layout": "rows columns a / grid", "cells": "01", "corners": "0"},
    "3 4\n####\n#SE#\n####\n": {"border": "#", "rows=": "3..9", "cells": ".#"},
    "2 3\n..#\n#..\n1 1 2 3\n": {"layout": "rows columns / grid / a b c d", "c=": "1..rows", "d=": "1..columns"},
    "2 3\n..#\n#..\n0 2\n": {"a=": "0..rows-1", "b=": "0..columns-1"},
    "SOL\nXXE\nOOO\n\nLS\nEX\n": {"layout": "grid / ...", "cells": "OX", "marks": "SLE"},
    "2 4\n2 0 1 0\n0 1 0 3\n": {"cells": "0 1", "marks": "2 3"},
    "2 3\nA . B\nC # D\n": {"marks": "A B C D"},
    "4 2\n30 92 36 10\n38 85 60 16\n41 13 5 68\n20 97 13 80\n": {"layout": "side a / grid"},
    "1 1\n23423354\n": {"layout": "rows columns / grid", "cells=": "1..23423354"},
}


def read_sample(text, layout=None):
    reading = read_samples([text], layout)[0]
    return reading.layout, reading.cases


def inferred(text, **stated):
    layout, cases = read_sample(text)
    shape = infer_shape(layout, cases, ShapeFlags(max_size="9", **stated))
    return shape, shape.boards_of(cases)


@pytest.mark.parametrize("text", SAMPLES)
def test_a_sample_is_understood_and_written_back(text):
    shape, boards = inferred(text)
    flags = dict(
        value.replace("=", "= ").split() if flag == "range" else (flag, value) for flag, value in as_flags(shape)
    )
    assert SAMPLES[text].items() <= flags.items()
    assert shape.write(boards) == text
    assert inferred("\r\n" + text.replace("\n", " \r\n") + "\r\n") == (shape, boards)


@pytest.mark.slow
@pytest.mark.parametrize("text", SAMPLES)
def test_generated_and_shrunk_inputs_keep_the_shape(text):
    shape, sample = inferred(text)
    for _, boards in islice(suite_of(shape, [sample]).inputs(0), 60):
        simpler = [each for shrinker in board_shrinkers(shape) for each in islice(shrinker(boards[0]), 3)]
        assert boards[0] not in simpler and all(each.size <= boards[0].size for each in simpler)
        both = (*boards, *simpler)
        for made in [both] if shape.layout.has_many_cases else zip(both):
            for board in made:
                cells = shape.write([board]).split()
                assert all("".join(cells).count(mark) == 1 for mark in shape.marks if not mark.isdigit())
                assert board.size <= 81
            if min(board.width for board in made) > 1:
                assert shape.boards_of(read_sample(shape.write(made), shape.layout)[1]) == made


def test_flags_override_inferred_values():
    shape, sample = inferred("2 4 3\n0111\n1100\n", cells="012", corners="", ranges=["a=5..6", "rows=3"])
    texts = [text.split() for _, text in islice(suite_of(shape, [sample]).texts(0), 60)]
    assert {(words[0], words[2]) for words in texts} == {("3", "5"), ("3", "6")}
    assert {words[3][0] for words in texts} == set("012")


def test_repeated_marks_and_open_places_hold_when_made_and_shrunk():
    text = "4 5\n#####\n#C.C#\n#.#.#\n#####\n2 3\n"
    shape, sample = inferred(text, marks="CC", ranges=["a=1..rows", "b=1..columns"])
    assert shape.write(sample) == text
    for _, (board,) in islice(suite_of(shape, [sample]).inputs(0), 80):
        simpler = [each for shrinker in board_shrinkers(shape) for each in islice(shrinker(board), 5)]
        assert board not in simpler
        for each in board, *simpler:
            _, _, *rows, row, col = shape.write([each]).split()
            assert "".join(rows).count("C") == 2 and rows[int(row) - 1][int(col) - 1] != "#"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "10 10 10 10 1 1\n2 2 1 1 1 2\n8 8 1 1 1 2\n",
        "3\n1 2\n2 3\n3 1\n",
        "2 3\n041\n553\n1\n1 1 2 2\n",
        "2 3 2\n..#\n#..\n1 1\n2 2\n",
        '["SOL","XXE"]\n["LOS","XXE"]\n',
        "2 3\nS.#\n#E\n",
        "2 2\n0.5 1.5\n2.5 1.0\n",
    ],
)
def test_a_sample_that_is_not_a_grid_is_refused(text):
    with pytest.raises(FormatError):
        read_sample(text)


@pytest.mark.parametrize(
    ("file", "layout"),
    [
        ("problems/runner.in", "cases / rows columns / grid"),
        ("contests/bapc2012-fire/F.in", "cases / columns rows / grid"),
        ("contests/bapc2016-millionaire/medium.in", "rows columns / grid"),
        ("contests/cerc2007-keytask/k.in", "rows columns / grid / 0 0"),
        ("contests/obstacle-course/d.in", "side / grid / 0"),
        ("contests/usaco2013-gravity/1.in", "rows columns / grid"),
        ("contests/usaco2015-dream/1.in", "rows columns / grid"),
        ("contests/usaco2017-crossing/11.in", "side a / grid"),
        ("problems/knight.in", None),
        ("problems/knight-boards.in", None),
        ("problems/lever.in", None),
        ("contests/ctu2012-grasshopper/grasshop.in", None),
        ("contests/oceancurrents/B.1.dat", None),
    ],
)
def test_the_juries_files_are_understood_or_refused(data, file, layout):
    text = (data / file).read_text("utf-8")
    if layout:
        layouts = [reading.layout for reading in read_samples([text])]
        assert str(layouts[0]) == layout and layouts[1:] in ([], [layouts[0].transposed()])
    else:
        with pytest.raises(FormatError):
            read_sample(text)
