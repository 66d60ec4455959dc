"""Every command notices output that could not be written."""

import os
import subprocess
import sys

import pytest
from processes import GRIDWAY, PATIENCE

# These need real processes, since they test file descriptors and resource limits.
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a limit on file size"),
]

CAUSES = {">/dev/full": "No space left on device", ">&-": "it is not open for writing", ">out": "File too large"}
FILES = {
    "a.txt": "S.E",
    "a.in": "1\n1 3\nS.E\n",
    "a.map": "type octile\nheight 1\nwidth 2\nmap\n..\n",
    "a.scen": "version 1\n0 a.map 2 1 0 0 1 0 1\n",
}


@pytest.fixture
def run(tmp_path):
    import resource

    for name, text in FILES.items():
        (tmp_path / name).write_text(text)

    def run(words, unbuffered="1", max_bytes=1):
        done = subprocess.run(
            ["sh", "-c", f'exec "$@" {words}', "sh", *GRIDWAY],
            cwd=tmp_path,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, max_bytes)),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        return done.returncode, done.stderr

    return run


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("target", CAUSES)
def test_each_way_to_fail_gives_one_message(run, target, unbuffered):
    assert run(f"generate {target}", unbuffered) == (2, f"gridway: error: <stdout>: {CAUSES[target]}\n")


@pytest.mark.parametrize(
    ("words", "target"),
    [
        ("--help", ">&-"),
        ("--version", ">out"),
        ("solve --help", ">/dev/full"),
        ("solve - <a.txt", ">&-"),
        ("solve missing.txt a.txt --json -j 2", ">/dev/full"),
        ("judge runner a.in", ">&-"),
        ("scen a.scen", ">/dev/full"),
        ("stress runner -c true --runs 1 --shrink-time 0", ">&-"),
    ],
)
def test_each_command_reports_a_failed_write(run, words, target):
    found = run(f"{words} {target}", unbuffered="", max_bytes=1 if target == ">out" else 2**30)
    assert found == (2, f"gridway: error: <stdout>: {CAUSES[target]}\n")


@pytest.mark.parametrize("words", ["generate", "no-such-command"])
def test_the_status_is_2_even_if_the_message_cannot_be_written(run, words):
    assert run(f"{words} >/dev/full 2>&1", unbuffered="") == (2, "")


def test_a_command_that_prints_nothing_needs_no_output(run, tmp_path):
    assert run("generate --out made.txt >&-", max_bytes=2**30) == (0, "")
    assert len((tmp_path / "made.txt").read_text().splitlines()) == 21


@pytest.mark.parametrize("name", ["made.bmp", "made.npy"])
def test_a_file_cut_short_is_not_kept(run, tmp_path, name):
    status, errors = run(f"generate --out {name}", max_bytes=500)
    assert (status, errors.count("\n")) == (2, 1)
    assert sorted(os.listdir(tmp_path)) == sorted(FILES)
