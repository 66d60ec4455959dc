"""Watching real processes in ways that do not depend on how fast the machine is."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

GRIDWAY = [sys.executable, "-m", "gridway"]
# Seconds that only a fault makes a test wait.
PATIENCE = 120


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def state(process_id):
    """Linux's letter for a process: S is asleep, and Z has ended. None if there is no such process, or no /proc."""
    with suppress(OSError):
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[0]


def is_running(process_id):
    return state(process_id) not in (None, "Z", "X")


def heed_ctrl_c():
    """For `preexec_fn`: a test run started in the background ignores Ctrl-C, and children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def signal_once_waiting(process, number):
    """Python misses a signal that comes just as it begins to wait for input, so let it begin first."""
    wait_until(lambda: state(process.pid) in ("S", None))
    process.send_signal(number)


def on_terminal(stream, *words, text="", **variables):
    """Run gridway with "stdout" or "stderr" on a terminal. Gives what that shows, and what the other stream got."""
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
