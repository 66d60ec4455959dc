"""Helpers for testing real processes without depending on the machine's speed."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

GRIDWAY = [sys.executable, "-m", "gridway"]
# A timeout in seconds, which only a failing test reaches.
PATIENCE = 120


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def state(process_id):
    """Return Linux's state letter for a process (S is asleep, Z has ended), or None without the process or /proc."""
    with suppress(OSError):
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[0]


def is_running(process_id):
    return state(process_id) not in (None, "Z", "X")


def heed_ctrl_c():
    """Restore Ctrl-C, as a `preexec_fn`. A test run in the background ignores it, and its children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def signal_once_waiting(process, number):
    """Send a signal once the process is asleep. Python misses one that arrives just as it starts to wait for input."""
    wait_until(lambda: state(process.pid) in ("S", None))
    process.send_signal(number)


def on_terminal(stream, *words, text="", **variables):
    """Run gridway with "stdout" or "stderr" on a terminal. Return the terminal's text and the other stream's text."""
    screen, terminal = pytest.importorskip("pty").openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | {stream: terminal}
    environment = os.environ | {"TERM": "xterm-256color", "PYTHONUTF8": "1"} | variables
    with subprocess.Popen([*GRIDWAY, *words], env=environment, **streams) as process:
        os.close(terminal)
        with process.stdin:
            process.stdin.write(text.encode())
        shown = b""
        with open(screen, "rb", buffering=0) as file, suppress(OSError):  # Linux ends a terminal with an error.
            while chunk := file.read(4096):
                shown += chunk
        other = (process.stdout or process.stderr).read().decode()
    assert process.returncode == 0, other
    return shown.decode(), other
