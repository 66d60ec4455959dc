"""solve_many, in this thread, on the standard executors, and on a real cluster that loses a worker."""

import itertools
import json
import logging
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from unittest import mock

import pytest
from click.testing import CliRunner

import gridway as gw
from gridway.cli.app import app


def corridor(steps, **rules):
    return gw.Maze.parse("S" + "." * (steps - 1) + "E", **rules)


class CountingExecutor(ThreadPoolExecutor):
    tasks = 0

    def submit(self, *arguments):
        self.tasks += 1
        return super().submit(*arguments)


@pytest.fixture(scope="module", params=["none", "threads", pytest.param("processes", marks=pytest.mark.slow)])
def executor(request):
    if request.param == "none":
        yield None
        return
    spawn = multiprocessing.get_context("spawn")
    with ThreadPoolExecutor(2) if request.param == "threads" else ProcessPoolExecutor(2, spawn) as pool:
        yield pool


def test_a_rule_meant_for_files_is_not_ignored_for_a_maze(executor, tmp_path):
    (tmp_path / "maze.txt").write_text("S.\n.E\n")
    read, given = gw.solve_many([tmp_path / "maze.txt", gw.Maze.parse("S.\n.E")], executor, moves="king")
    assert read.cost == 1
    assert isinstance(given, gw.ArgumentError) and "maze.replace(moves=...)" in str(given)


def test_results_come_in_order_and_bad_items_yield_their_errors(executor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "good.txt").write_text("S..*\n")
    (tmp_path / "bad.txt").write_text("S..*\n.?..\n")
    mixed = ["good.txt", tmp_path / "bad.txt", "missing.txt", gw.Maze.parse("S#E"), lambda: 0]
    results = list(gw.solve_many([*mixed, *map(corridor, range(1, 100))], executor, legend=gw.Legend(exit="*")))
    good, bad, missing, blocked, not_a_maze, *rest = results
    assert good.cost == 3
    assert (type(bad), bad.line) == (gw.FormatError, 2)
    assert isinstance(missing, FileNotFoundError)
    assert blocked is None
    assert isinstance(not_a_maze, gw.ArgumentError)
    assert [path.steps for path in rest] == list(range(1, 100))


@pytest.mark.slow
@pytest.mark.parametrize("rules", [{}, {"breaks": 1}])
def test_an_endless_stream_is_read_only_a_limited_distance_ahead_and_is_sent_in_chunks(rules):
    maze, taken = corridor(3, **rules), itertools.count()
    with CountingExecutor(2) as pool:
        results = gw.solve_many((maze for _ in taken), pool, in_flight=3)
        assert all(path.cost == 3 for path in itertools.islice(results, 5000))
        results.close()
    assert next(taken) <= 5000 + 3 * 256
    assert pool.tasks < 60


@pytest.mark.parametrize(
    ("seconds", "item", "tasks"),
    [(0, corridor(2), 1), (60, corridor(2), 3), (0, corridor(2, breaks=1), 4), (0, "missing.txt", 4)],
    ids=["quick", "slow", "rules", "file"],
)
def test_only_fast_mazes_without_rules_stay_in_this_thread(monkeypatch, seconds, item, tasks):
    clock = mock.Mock(thread_time=itertools.count(0, seconds).__next__)
    monkeypatch.setattr("gridway.base.chunked_map.time", clock)
    with CountingExecutor(2) as pool:
        assert list(map(repr, gw.solve_many([item] * 4, pool))) == list(map(repr, gw.solve_many([item] * 4)))
    assert pool.tasks == tasks


def test_a_stream_that_fails_loses_none_of_its_earlier_items():
    def stream():
        yield from map(corridor, range(1, 40))
        raise RuntimeError("the source broke")

    found = []
    with ThreadPoolExecutor(2) as pool, pytest.raises(RuntimeError, match="source broke"):
        found.extend(gw.solve_many(stream(), pool))
    assert len(found) == 39


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("maze.txt",), "several"), ((corridor(1),), "several"), (([], 4), "Executor")],
)
def test_bad_arguments_fail_at_the_call(arguments, message):
    with pytest.raises(gw.ArgumentError, match=message):
        gw.solve_many(*arguments)


@pytest.mark.external
def test_a_cluster_that_loses_a_worker_still_gives_every_result_once(own_cluster, monkeypatch):
    with own_cluster.get_client() as client:
        victim, survivor = own_cluster.workers.values()
        # This only tells its nanny to start no other, so that the worker is lost permanently.
        victim.close_gracefully()
        monkeypatch.setattr("gridway.base.chunked_map.MAX_SECONDS_SAVED", 0)  # So that every maze is sent.
        steps = []
        for path in gw.solve_many((corridor(1 + n % 500) for n in range(6000)), client):
            steps.append(path.steps)
            if len(steps) == 1000:
                os.kill(victim.pid, signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
        assert steps == [1 + n % 500 for n in range(6000)]
        assert list(client.run(os.getpid).values()) == [survivor.pid]


@pytest.mark.external
def test_a_worker_that_dies_just_after_a_result_is_fetched_loses_nothing(cluster, monkeypatch):
    import distributed

    fetch, fetches = distributed.Future._result, itertools.count()

    async def fetch_then_lose(future, raiseit=True):
        result = await fetch(future, raiseit)
        if next(fetches) % 2 == 0:
            future._state.lose()
        return result

    monkeypatch.setattr(distributed.Future, "_result", fetch_then_lose)
    monkeypatch.setattr("gridway.base.chunked_map.MAX_SECONDS_SAVED", 0)
    # Chunks of every small size, some of which look like the (type, error, traceback) that Dask expects.
    items = [corridor(2), "missing.txt", gw.Maze.parse("S#E")] * 20
    with cluster.get_client() as client:
        results = list(gw.solve_many(items, client.get_executor(), in_flight=1))
    assert [type(result) for result in results] == [gw.Path, FileNotFoundError, type(None)] * 20


@pytest.mark.parametrize(("error", "tasks"), [(TypeError, 4), (KeyError, 1)])
def test_only_dropped_results_are_resent_and_only_a_few_times(error, tasks):
    class Failing(CountingExecutor):
        def submit(self, *_):
            return super().submit(mock.Mock(side_effect=error))

    with Failing(1) as pool, pytest.raises(error):
        list(gw.solve_many([corridor(1)], pool))
    assert pool.tasks == tasks


def solve_files(folder, *flags):
    """Run the command on forty corridors and a bad file, by relative paths."""
    names = [f"{steps}.txt" for steps in range(1, 41)]
    for steps, name in enumerate(names, 1):
        (folder / name).write_text("S" + "." * (steps - 1) + "E\n")
    command = [sys.executable, "-m", "gridway", "solve", "missing.txt", *names, "--json", *flags]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)


@pytest.mark.external
def test_the_command_prints_the_same_on_any_workers(tmp_path, cluster):
    alone = solve_files(tmp_path)
    assert [json.loads(line)["steps"] for line in alone.stdout.splitlines()] == [None, *range(1, 41)]
    for name, flags in {"processes": ["-j", "2"], "cluster": ["--scheduler", cluster.scheduler_address]}.items():
        shared = solve_files(tmp_path, *flags, "--out", name + "-{name}.png")
        assert (shared.returncode, shared.stdout, shared.stderr) == (2, alone.stdout, alone.stderr)
        assert len(list(tmp_path.glob(f"{name}-*.png"))) == 40


@pytest.mark.parametrize(("flags", "message"), [(["-j", "0"], "--jobs"), (["-", "-j", "2"], "standard input")])
def test_the_command_rejects_invalid_worker_options(tmp_path, flags, message):
    result = CliRunner().invoke(app, ["solve", str(tmp_path / "maze.txt"), "--json", *flags])
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and named pipes")
@pytest.mark.slow
@pytest.mark.parametrize("rest", ["wide.txt", "never-written"])
@pytest.mark.parametrize(("send", "name", "status"), [("killpg", "SIGINT", 130), ("kill", "SIGTERM", -15)])
def test_a_stopped_command_ends_quietly_and_leaves_no_worker(tmp_path, rest, send, name, status):
    (tmp_path / "wide.txt").write_text("S" + ("." * 700 + "\n.") * 700 + "." * 699 + "E\n")
    os.mkfifo(tmp_path / "never-written")
    with subprocess.Popen(
        [sys.executable, "-m", "gridway", "solve", *["wide.txt"] * 10, *[rest] * 2000, "--json", "-j", "2"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            assert json.loads(command.stdout.readline())["steps"] == 1400
            getattr(os, send)(command.pid, getattr(signal, name))
            # The pipes close only when every worker has ended too.
            _, errors = command.communicate(timeout=30)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(command.pid, signal.SIGKILL)
    if name == "SIGTERM":
        # Where workers are not forked, Python itself clears up after a killed pool, and says so.
        errors = re.sub(rb".*resource_tracker: .* leaked semaphore .*\n  warnings\.warn.*\n", b"", errors)
    assert (command.returncode, errors) == (status, b"")


@contextmanager
def piped(text):
    """A descriptor that holds the text, as a shell makes for <(...)."""
    reading, writing = os.pipe()
    with open(reading):
        with open(writing, "w") as pipe:
            pipe.write(text)
        yield reading


@pytest.mark.skipif(os.name == "nt", reason="needs /dev/fd")
def test_open_files_reach_any_executor(executor):
    with piped("S..E") as good, piped("S?E") as bad:
        path, error = gw.solve_many([f"/dev/fd/{good}", f"/dev/fd/{bad}"], executor)
    assert (path.steps, type(error)) == (3, gw.FormatError)


@pytest.mark.skipif(os.name == "nt", reason="needs /dev/fd")
@pytest.mark.slow
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_the_command_reads_open_files_however_processes_start(tmp_path, method):
    (tmp_path / "a.txt").write_text("S.E")
    script = f"import multiprocessing as m, gridway.cli.app as a; m.set_start_method({method!r}); a.main()"
    with piped("S..E") as given:
        # The first number that is not open, which the pool will take for a pipe of its own.
        files = [f"/dev/fd/{given}", "a.txt", f"/dev/fd/{4 if given == 3 else 3}", "/dev/stdin"]
        command = [sys.executable, "-c", script, "solve", *files, "--json", "-j", "2"]
        done = subprocess.run(command, cwd=tmp_path, input=b"SE", capture_output=True, pass_fds=[given], timeout=120)
    assert [json.loads(line)["steps"] for line in done.stdout.splitlines()] == [3, 2, None, 1]
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)


@pytest.fixture
def small_cluster(monkeypatch):
    """One Dask worker in this process, on loopback."""
    import distributed

    monkeypatch.setattr("gridway.base.dask_watch.SECONDS_BETWEEN_CHECKS", 0.02)
    options = {"processes": False, "protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as made:
        yield made
    logging.disable(logging.NOTSET)  # The command turns logging off.


@pytest.mark.external
@pytest.mark.parametrize("caller", ["client", "executor", "command"])
def test_a_scheduler_lost_during_a_fetch_is_an_error(small_cluster, monkeypatch, caller):
    import distributed

    async def lose_scheduler(client, *_):
        client.scheduler_comm.comm.abort()
        raise distributed.comm.CommClosedError

    monkeypatch.setattr(distributed.Client, "_gather_remote", lose_scheduler)
    address = small_cluster.scheduler_address
    message = f"lost the connection to the Dask scheduler at {address}"
    if caller != "command":
        with distributed.Client(address) as client, pytest.raises(ConnectionError, match=message):
            list(gw.solve_many([corridor(1)], client if caller == "client" else client.get_executor()))
    else:
        result = CliRunner().invoke(app, ["solve", "a.txt", "--scheduler", address])
        assert (result.exit_code, result.stderr) == (2, f"gridway: error: {message}\n")


@pytest.mark.external
def test_a_cluster_with_no_worker_is_waited_for_with_one_warning(small_cluster):
    messages = []

    def add_a_worker(message, category, *_):
        if category is RuntimeWarning:
            messages.append(str(message))
            small_cluster.scale(1)

    small_cluster.scale(0)
    small_cluster.sync(small_cluster._correct_state)
    with small_cluster.get_client() as client, warnings.catch_warnings(action="always"):
        warnings.showwarning = add_a_worker
        assert [path.steps for path in gw.solve_many([corridor(2)], client.get_executor())] == [2]
    assert messages == [
        f"the Dask scheduler at {small_cluster.scheduler_address} has no workers; waiting for one to join"
    ]
