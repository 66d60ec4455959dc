"""`gridway judge` on valid and invalid input."""

import io
import os
import signal
import subprocess
from contextlib import suppress
from itertools import chain, count, islice, repeat
from unittest import mock

import pytest
from budget import examples
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from processes import GRIDWAY, PATIENCE, heed_ctrl_c, signal_once_waiting

import gridway as gw
from gridway.cli.app import app
from gridway.problems import _line_reader
from gridway.problems._registry import PROBLEMS, judge_of
from gridway.puzzle.text import lines

CLEAN = {
    "runner": ("2\n2 3\nS#E\n...\n1 3\nS#E\n", "4\n-1\n"),
    "knight": ("2\nc1 d1\na1\nf1\n", "3\n"),
    "knight-boards": ("0\nc1 b3\n2\nb3 c2\na1 b2\n-1\n", "Board 1: 1 moves\nBoard 2: not reachable\n"),
    "lever": ("SOL\nXXO\nEOO\n\nSLXE\n", "6\n-1\n"),
}


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    file = tmp_path_factory.mktemp("judge") / "case.in"

    def run(problem, text):
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        result = CliRunner().invoke(app, ["judge", problem, str(file)], catch_exceptions=False)
        return result.exit_code, result.stdout, result.stderr.replace(str(file), "FILE")

    return run


@pytest.mark.parametrize("name", ["runner", "runner-dash", "knight", "knight-boards", "lever"])
def test_published_samples(judge, data, name):
    sample = data / "problems" / name
    expected = sample.with_suffix(".out").read_text()
    assert judge(name.removesuffix("-dash"), sample.with_suffix(".in").read_bytes()) == (0, expected, "")


@pytest.mark.parametrize("problem", CLEAN)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", " \t\n", "\n   ", "\xa0\n"])
def test_any_line_ending_and_byte_order_mark_is_accepted(judge, problem, ending):
    text, expected = CLEAN[problem]
    for variant in text, text.rstrip(), f"\ufeff\n{text}\n\n":
        assert judge(problem, variant.replace("\n", ending)) == (0, expected, "")


@pytest.mark.parametrize(
    ("problem", "text", "expected"),
    [
        ("runner", "0\n", ""),
        ("runner", "1\n\n2 3\n\nS#E\n\n...\n", "4\n"),
        ("runner", "1\n2\t3\nS # E\n.\t.\t.\n", "4\n"),
        ("runner", f"1\n1 300\nS{'-' * 298}E\n", "299\n"),
        ("knight", "2 B3,C2 A1 H8", "-1\n"),
        ("knight", "0 d4 d4", "0\n"),
        ("knight-boards", "-1", ""),
        ("knight-boards", "0\n\na1 a1\n-1", "Board 1: 0 moves\n"),
        ("lever", "s o l\nx x o\ne o o\n", "6\n"),
        ("lever", '["SEL"]["SLE"], ["SLXE"]', "3\n2\n-1\n"),
    ],
)
def test_other_good_input(judge, problem, text, expected):
    assert judge(problem, text) == (0, expected, "")


@pytest.mark.parametrize(
    "text",
    [
        '["SOL","XXE"]',
        "{'SOL', 'XXE'}",
        "[“SOL”,”XXE”]",
        "[‘SOL’, ’XXE']",
        '[\n  "SOL",  # top\n\n  "XXE", // it\'s last\n]',
        'maps: list[str] = ("SOL", "XXE")',
        'String[] maps = new String[] {"SOL", "XXE"};',
        'std::vector<string> maps =\n{"SOL", "XXE"};',
        'maps := []string{"SOL", "XXE"}',
        'let maps = vec!["SOL", "XXE"];',
        'print(solution(["SOL", "XXE"]))',
        'val maps = arrayOf("SOL", "XXE")',
    ],
)
def test_pasted_lists(judge, text):
    assert judge("lever", text) == (0, "3\n", "")


@pytest.mark.parametrize(
    ("case", "line", "cause"),
    [
        ("1 2\n.E", 3, "no start S"),
        ("1 1\nS", 3, "no exit E"),
        ("2 2\nSE\n.S", 4, "more than one start S"),
        ("2 2\nSE\nE.", 4, "more than one exit E"),
        ("2 2\nSE\n.é", 4, "'é' in column 2"),
        ("1 3\nS E", 3, "' ' in column 2"),
        ("1 2\nse", 3, "'s' in column 1"),
        ("1 3\nS\x1bE", 3, r"'\x1b'"),
        ("2 2\nSE\n.", 4, "width is 1, not 2"),
        ("2 2\nSE.\n..", 3, "width is 3, not 2"),
        ("3 2\nSE\n\n..", 4, "width is 0, not 2"),
        ("0 0", 2, "no start"),
        ("2 0\n\n", 2, "no start"),
    ],
)
def test_runner_warns_of_a_broken_rule_and_goes_on(judge, case, line, cause):
    status, output, message = judge("runner", f"2\n{case}\n1 2\nSE\n")
    assert (status, output) == (0, "-1\n1\n")
    assert message.startswith(f"gridway: warning: FILE: line {line}: case 1: ")
    assert cause in message


@pytest.mark.parametrize(
    ("problem", "text", "expected", "warning"),
    [
        ("runner", "1\n1 2\nSE\n1 2\nSE\n", "1\n", "line 4: extra cases are ignored"),
        ("knight", "1\na1\na1\nb3", "-1\n", "line 3: case 1: the start a1 is blocked"),
        ("knight-boards", "1 b3 a1 b3 -1", "Board 1: not reachable\n", "the goal b3 is blocked"),
        ("knight-boards", "-1\n0 a1 b3", "", "line 2: the text after the closing -1 is ignored"),
    ],
)
def test_other_warnings(judge, problem, text, expected, warning):
    status, output, message = judge(problem, text)
    assert (status, output) == (0, expected)
    assert warning in message


BOARD_1 = "Board 1: 1 moves\n"


@pytest.mark.parametrize(
    ("problem", "text", "answered", "line", "cause"),
    [
        *((problem, text, "", 1, "empty") for problem in PROBLEMS for text in ("", " \n\n")),
        *((problem, CLEAN[problem][0].encode("utf-16"), "", 1, "not UTF-8") for problem in PROBLEMS),
        *(("runner", f"{word}\n1 2\nSE", "", 1, "number of cases") for word in ("x", "-1", "1.0", "1_0", "²")),
        pytest.param("runner", "9" * 5000, "", 1, "number of cases", id="5000 digits"),
        ("runner", "1 2\nSE\n", "", 1, "number of cases"),
        ("runner", "1\n1 x\nSE\n", "", 2, "size N M"),
        ("runner", "1\n-1 2\nSE\n", "", 2, "size N M"),
        ("runner", "1000000000000\n1 2\nSE\n", "1\n", 1, "incomplete"),
        ("runner", "2\n1 2\nSE\n3 2\nSE\n..\n\n", "1\n", 6, "2 of the 3 rows"),
        ("runner", "2\n2 3\nS.E\n1 3\nS.E\n", "", 4, "1 of the 2 rows"),
        ("runner", "2\n1 2\nSE\n..\n1 2\nSE\n", "1\n", 4, "case 1 was answered from"),
        ("runner", "1\n1 3\nS#E\n...\n", "-1\n", 4, "case 1 was answered from"),
        ("runner", "1\n1000000000 1000000000\nSE\n", "", 2, "past the limit"),
        ("runner", b"2\n1 2\nSE\n1 2\nS\xff\n", "1\n", 5, "0xff is not UTF-8"),
        ("knight", "x a1 b3", "", 1, "count of blocked"),
        ("knight", "63 a1 b3", "", 1, "0 to 62"),
        ("knight", "1\nz9\na1 b3", "", 2, "'z9' is not a square"),
        ("knight", "2\nc1\na1 b3", "", 3, "3 of 4 squares"),
        ("knight", "1\nc1 d1\na1 b3", "", 3, "more squares than its count"),
        ("knight", "0 a1 b3 end", "", 1, "'end' follows the goal"),
        ("knight", "-1", "", 1, "judge knight-boards`"),
        ("knight", "0 a1 b3\n-1", "", 2, "judge knight-boards`"),
        ("knight", CLEAN["knight-boards"][0], "", 3, "judge knight-boards`"),
        ("knight-boards", "0 a1 b3", BOARD_1, 1, "judge knight`"),
        ("knight-boards", "0 a1 b3\n1 a1 b3\n-1", BOARD_1, 3, "case 2 is incomplete"),
        ("knight-boards", "0 a1 b3\nc1 d1\n-1", BOARD_1, 2, "case 1 has more squares"),
        ("knight-boards", "0 a1 b3\n-2", BOARD_1, 2, "count of blocked"),
        ("lever", "SLE\n\nSOE\n", "2\n", 3, "case 2: the maze has no lever"),
        ("lever", "SLE\nSLE\n", "", 2, "more than one start"),
        ("lever", "SLE\nO0O\n", "", 2, "'0' in column 2"),
        ("lever", "S L E\nXXXXX\n", "", 1, "' ' in column 2"),
        ("lever", '["SLE",\n"OO"]', "", 2, "width is 2, not 3"),
        ("lever", '["SLE", ""]', "", 1, "width is 0, not 3"),
        ("lever", '["SLE"]\n["SLE",', "2\n", 2, "no closing ]"),
        ("lever", '["SLE"]\nmaps =', "2\n", 2, "no list follows"),
        ("lever", '["SLE"]\nSLE', "2\n", 2, "to open a list"),
        ("lever", '["SLE]', "", 1, "no closing quote"),
        ("lever", '["SLE"}', "", 1, "a comma or ]"),
        ("lever", '["SL" "EO"]', "", 1, "a comma"),
        ("lever", "[SLE]", "", 1, "a quoted string"),
        ("lever", '[["S", "L", "E"]]', "", 1, "inside a list"),
        ("lever", "[]", "", 1, "empty"),
        ("lever", "1 5\nSOLOE", "", 1, "character '1'"),
        ("lever", ";", "", 1, "';'"),
    ],
)
def test_unreadable_input_names_line_and_cause(judge, problem, text, answered, line, cause):
    status, output, message = judge(problem, text)
    assert (status, output) == (2, answered)
    assert message.startswith(f"gridway: error: FILE: line {line}: ")
    assert cause in message
    assert message.count("\n") == 1


WORDS = "S E L O X . # SE SLE a1 b3 0 1 2 -1 [ ] { } ( ) \" ' “ , ; = x"
PIECES = [*WORDS.encode().split(), b"\n", b"\r", b" ", b"\0", b"\x1b", b"\xff", b"1 2\n"]


@pytest.mark.slow
@examples(300)
@given(st.sampled_from(list(PROBLEMS)), st.binary() | st.lists(st.sampled_from(PIECES)).map(b"".join), st.data())
def test_any_bytes_give_answers_or_a_message(judge, problem, noise, data):
    clean = CLEAN[problem][0].encode()
    head, tail = (data.draw(st.integers(0, len(clean))) for _ in range(2))
    status, output, message = judge(problem, clean[:head] + noise + clean[tail:])
    assert status == (2 if "gridway: error: FILE: line " in message else 0)
    assert all(line.isprintable() for line in (output + message).split("\n"))


@pytest.mark.parametrize(
    ("problem", "head", "case", "answer"),
    [
        ("runner", ["1000000000"], ["1 2", "SE"], "1"),
        ("knight-boards", [], ["0 a1 b3"], "1 moves"),
        ("lever", [], ["SLE", ""], "2"),
        ("lever", [], ['["SLE"]'], "2"),
    ],
)
def test_cases_stream(problem, head, case, answer):
    source = enumerate(chain(head, case * 100), 1)
    first = list(islice(judge_of(problem)(source, pytest.fail), 3))
    assert [found.endswith(answer) for found in first] == [True] * 3
    assert next(source)[0] == len(head) + 3 * len(case) + 1


def test_endless_lines_and_mazes_are_refused(monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_LENGTH", 5)
    monkeypatch.setattr(lines, "MAX_ROWS", 5)
    with pytest.raises(gw.LimitError, match=r"line 2: .*limit"):
        list(lines.numbered_lines(io.StringIO("12345\n123456\n")))
    for rows in repeat("OO"), chain(["["], repeat('"OO",')):
        with pytest.raises(gw.LimitError, match="limit"):
            list(judge_of("lever")(zip(count(1), rows), pytest.fail))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["maze"], "choose from runner, knight, knight-boards, lever"),
        (["runner", "no\x1b[2Jfile"], r"no\x1b[2Jfile: No such file"),
        (["runner", "."], ".: Is a directory"),
    ],
)
def test_bad_arguments(arguments, cause):
    result = CliRunner().invoke(app, ["judge", *arguments])
    assert result.exit_code == 2
    assert cause in result.stderr


def test_standard_input_is_judged_without_loading_rich():
    text, expected = CLEAN["runner"]
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run([*GRIDWAY, "judge", "runner"], input=text, text=True, capture_output=True, env=environment)
    assert (done.returncode, done.stdout) == (0, expected)
    loaded = {line.split()[-1] for line in done.stderr.splitlines()}
    assert loaded & {"numpy", "rich", "PIL"} == {"numpy"}


@pytest.fixture
def running():
    """A judge that has answered one case and waits for the next."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*GRIDWAY, "judge", "lever"], bufsize=0, preexec_fn=heed_ctrl_c, **pipes) as process:
        process.stdin.write(b'["SLE"]\n')
        assert process.stdout.readline() == b"2\n"
        yield process


def test_closed_pipe_ends_quietly(running):
    running.stdout.close()
    running.stdin.write(b'["SLE"]\n')
    assert (running.wait(PATIENCE), running.stderr.read()) == (141, b"")


def test_ctrl_c_ends_quietly(running):
    signal_once_waiting(running, signal.SIGINT)
    assert (running.wait(PATIENCE), running.stderr.read()) == (130, b"")


@given(
    st.lists(st.sampled_from(["1 2", "2 2", "2 3", "SE", "S.", "#E", "S-E", "..#", "S E", "", "é.", "S\rE"])), st.data()
)
def test_reading_in_blocks_agrees_with_reading_line_by_line(rows, data):
    text = f"{data.draw(st.integers(1, 3))}\n2 2\nS.\n#E\n" + data.draw(st.sampled_from(["\n", "\r\n"])).join(rows)

    def outcome(reader):
        told = []
        with suppress(gw.FormatError), mock.patch.object(_line_reader, "BLOCK_BYTES", data.draw(st.integers(1, 30))):
            stream = io.TextIOWrapper(io.BufferedReader(io.BytesIO(text.encode())), "utf-8")
            told.extend(judge_of("runner")(reader(stream), lambda fault: told.append(str(fault))))
            told.append("done")
        return told

    assert outcome(_line_reader.LineReader) == outcome(lines.numbered_lines)
