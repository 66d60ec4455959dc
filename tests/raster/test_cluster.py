"""`cost_distance` on a real cluster of worker processes on loopback."""

import os
import signal
import subprocess
import sys

import dask
import dask.array as da
import distributed
import numpy as np
import pytest
from distributed.comm import tcp
from processes import wait_until

import gridway as gw
from gridway.raster.chunked import solve_chunked
from gridway.raster.rules import read_rules

pytestmark = [pytest.mark.slow, pytest.mark.external]

SOURCES = np.array([(10, 20), (190, 30), (100, 170)])


def noise(side, chunk):
    return 1 + 9 * da.random.default_rng(0).random((side, side), chunks=chunk)


def solve(friction, progress):
    return solve_chunked(
        friction, SOURCES, read_rules(len(friction), "king", None, None, None, None, False), None, progress
    )


def assert_right(found, friction):
    expected = gw.cost_distance(friction.compute(scheduler="sync"), SOURCES)
    assert np.array_equal(dask.compute(found.distance, found.nearest), (expected.distance, expected.nearest))


def test_no_whole_chunk_passes_through_the_client(cluster, monkeypatch):
    """The scheduler is in this process too, so its traffic counts."""
    sizes, to_frames, from_frames = [], tcp.to_frames, tcp.from_frames

    async def sending(*given, **named):
        frames = await to_frames(*given, **named)
        sizes.append(sum(memoryview(frame).nbytes for frame in frames))
        return frames

    async def receiving(frames, *given, **named):
        sizes.append(sum(memoryview(frame).nbytes for frame in frames))
        return await from_frames(frames, *given, **named)

    monkeypatch.setattr(tcp, "to_frames", sending)
    monkeypatch.setattr(tcp, "from_frames", receiving)
    friction = noise(2000, 1000)
    chunk_bytes = friction.blocks[0, 0].nbytes
    with cluster.get_client():
        for given in friction, friction.persist(), friction / friction.max():
            sizes.clear()
            found = gw.cost_distance(given, SOURCES)
            assert dask.compute(found.distance.min(), found.nearest.max()) == (0, 2)
            assert max(sizes) < chunk_bytes / 10
            assert sum(sizes) < found.solves.sum() * chunk_bytes / 5
        sizes.clear()
        assert_right(found, given)
        assert sum(sizes) > friction.nbytes  # The count sees chunks when they do pass.


def test_workers_killed_on_the_way(cluster, tmp_path):
    friction, flag = noise(200, 50), tmp_path / "died"

    def die_once(block, block_id):
        if block_id == (1, 1) and not flag.exists():
            flag.touch()
            os._exit(1)
        return block

    dying = friction.map_blocks(die_once, meta=np.empty((0, 0)))
    with cluster.get_client() as client:
        before = set(client.run(os.getpid).values())
        found = gw.cost_distance(dying, SOURCES)
        assert flag.exists()
        flag.unlink()  # Another dies in the last pass.
        assert_right(found, friction)
        assert flag.exists() and set(client.run(os.getpid).values()) != before
        client.wait_for_workers(len(before), timeout=60)  # Later tests share the cluster.


def test_ctrl_c_leaves_no_work_on_the_cluster(cluster):
    def interrupt(done, _):
        if done == 3:
            signal.default_int_handler(signal.SIGINT, None)

    with cluster.get_client():
        with pytest.raises(KeyboardInterrupt):
            solve(noise(200, 20), interrupt)
        wait_until(lambda: not any("cost-distance" in str(key) for key in list(cluster.scheduler.tasks)))
        assert_right(gw.cost_distance(noise(200, 100), SOURCES), noise(200, 100))


def test_a_lost_scheduler_is_an_error():
    """The scheduler is killed, so this test cannot use the shared cluster."""
    script = (
        "import distributed, sys\n"
        "cluster = distributed.LocalCluster(\n"
        "    n_workers=1, processes=False, protocol='tcp://', host='127.0.0.1', dashboard_address=None)\n"
        "print(cluster.scheduler_address, flush=True)\n"
        "sys.stdin.read()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        client = distributed.Client(process.stdout.readline().decode().strip(), timeout=3)
        with client, pytest.raises(ConnectionError, match="lost the connection to the Dask scheduler"):
            solve(noise(200, 20), lambda done, _: done == 3 and process.kill())
