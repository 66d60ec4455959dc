"""solve_many, in this thread, on the standard executors, and on a real cluster that loses a worker."""

import itertools
import json
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from unittest import mock

import pytest

import gridway as gw


def corridor(steps):
    return gw.Maze.parse("S" + "." * (steps - 1) + "E")


class CountingExecutor(ThreadPoolExecutor):
    tasks = 0

    def submit(self, *arguments):
        self.tasks += 1
        return super().submit(*arguments)


@pytest.fixture(params=["none", "threads", "processes"])
def executor(request):
    if request.param == "none":
        yield None
        return
    spawn = multiprocessing.get_context("spawn")
    with ThreadPoolExecutor(2) if request.param == "threads" else ProcessPoolExecutor(2, spawn) as pool:
        yield pool


def test_results_come_in_order_and_bad_items_yield_their_errors(executor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "good.txt").write_text("S..*\n")
    (tmp_path / "bad.txt").write_text("S..*\n.?..\n")
    odd = ["good.txt", tmp_path / "bad.txt", "missing.txt", gw.Maze.parse("S#E"), lambda: 0]
    results = list(gw.solve_many([*odd, *map(corridor, range(1, 100))], executor, legend=gw.Legend(exit="*")))
    good, bad, missing, shut, no_maze, *rest = results
    assert good.cost == 3
    assert (type(bad), bad.line) == (gw.FormatError, 2)
    assert isinstance(missing, FileNotFoundError)
    assert shut is None
    assert isinstance(no_maze, gw.ArgumentError)
    assert [path.steps for path in rest] == list(range(1, 100))


def test_an_endless_stream_is_read_only_a_bounded_way_ahead_and_travels_in_chunks():
    maze, taken = corridor(3), itertools.count()
    with CountingExecutor(2) as pool:
        results = gw.solve_many((maze for _ in taken), pool, in_flight=3)
        assert all(path.cost == 3 for path in itertools.islice(results, 5000))
        results.close()
    assert next(taken) <= 5000 + 3 * 256
    assert pool.tasks < 60


def test_a_stream_that_fails_loses_none_of_what_it_gave():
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


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_still_gives_every_result_once(cluster):
    with cluster.get_client() as client:
        victim, survivor = cluster.workers.values()
        # This only tells its nanny to start no other, so that the worker is lost for good.
        victim.close_gracefully()
        steps = []
        for path in gw.solve_many((corridor(1 + n % 500) for n in range(6000)), client.get_executor()):
            steps.append(path.steps)
            if len(steps) == 1000:
                os.kill(victim.pid, signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
        assert steps == [1 + n % 500 for n in range(6000)]
        assert list(client.run(os.getpid).values()) == [survivor.pid]
        with pytest.raises(gw.ArgumentError, match="get_executor"):
            gw.solve_many([], client)


@pytest.mark.slow
def test_a_worker_that_dies_just_after_a_result_is_fetched_loses_nothing(cluster, monkeypatch):
    import distributed

    fetch, fetches = distributed.Future._result, itertools.count()

    async def fetch_then_lose(future, raiseit=True):
        result = await fetch(future, raiseit)
        if next(fetches) % 2 == 0:
            future._state.lose()
        return result

    monkeypatch.setattr(distributed.Future, "_result", fetch_then_lose)
    # Chunks of every small size, some of which look like the (type, error, traceback) that Dask expects.
    items = [corridor(2), "missing.txt", gw.Maze.parse("S#E")] * 20
    with cluster.get_client() as client:
        results = list(gw.solve_many(items, client.get_executor(), in_flight=1))
    assert [type(result) for result in results] == [gw.Path, FileNotFoundError, type(None)] * 20


@pytest.mark.parametrize(("message", "tasks"), [("cannot unpack non-iterable Answers object", 4), ("another fault", 1)])
def test_only_dropped_answers_are_sent_again_and_not_for_ever(message, tasks):
    class Failing(CountingExecutor):
        def submit(self, *_):
            return super().submit(mock.Mock(side_effect=TypeError(message)))

    with Failing(1) as pool, pytest.raises(TypeError, match=message):
        list(gw.solve_many([corridor(1)], pool))
    assert pool.tasks == tasks


def solve_files(folder, *flags):
    """The command on forty corridors and a bad file, by relative paths."""
    names = [f"{steps}.txt" for steps in range(1, 41)]
    for steps, name in enumerate(names, 1):
        (folder / name).write_text("S" + "." * (steps - 1) + "E\n")
    command = [sys.executable, "-m", "gridway", "solve", "missing.txt", *names, "--json", *flags]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)


@pytest.mark.slow
def test_the_command_says_the_same_on_any_workers(tmp_path, cluster):
    alone = solve_files(tmp_path)
    assert [json.loads(line)["steps"] for line in alone.stdout.splitlines()] == [None, *range(1, 41)]
    for name, flags in {"processes": ["-j", "2"], "cluster": ["--scheduler", cluster.scheduler_address]}.items():
        shared = solve_files(tmp_path, *flags, "--out", name + "-{name}.png")
        assert (shared.returncode, shared.stdout, shared.stderr) == (2, alone.stdout, alone.stderr)
        assert len(list(tmp_path.glob(f"{name}-*.png"))) == 40


@pytest.mark.parametrize(("flags", "message"), [(["-j", "0"], "--jobs"), (["-", "-j", "2"], "standard input")])
def test_the_command_refuses_workers_that_make_no_sense(tmp_path, flags, message):
    result = solve_files(tmp_path, *flags)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and named pipes")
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
    assert (command.returncode, errors) == (status, b"")
