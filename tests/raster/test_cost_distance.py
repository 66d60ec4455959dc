"""`cost_distance` in memory and in chunks, on Dask's local schedulers."""

import math
import pickle
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import dask
import dask.array as da
import numpy as np
import oracle
import pytest
from budget import examples
from hypothesis import given
from hypothesis import strategies as st

import gridway as gw
from gridway.raster import borders, graphs, windows


@pytest.fixture(autouse=True)
def _one_thread():
    with dask.config.set(scheduler="sync"):
        yield


def noise(*shape):
    return 1 + 9 * np.random.default_rng(0).random(shape, np.float32)


def solved(friction, sources, chunks=None, **options):
    found = gw.cost_distance(friction if chunks is None else da.from_array(friction, chunks), sources, **options)
    return dask.compute(found.distance, found.nearest)


def counting_reads(values, chunks):
    reads = Counter()

    def read(block, block_id):
        reads[block_id] += 1
        return block

    return da.from_array(values, chunks).map_blocks(read, meta=values[:0, :0], name=f"read-{id(reads)}"), reads


def random_case(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 12, 2)
    friction = [9 * rng.random(shape), rng.integers(0, 3, shape).astype(np.float32), np.full(shape, 0.3)][
        rng.integers(3)
    ]
    friction[rng.random(shape) < rng.choice([0, 0.1, 0.35])] = rng.choice([math.nan, math.inf])
    friction[0, 0] = 0.3
    sources = rng.choice(np.argwhere(np.isfinite(friction)), rng.integers(0, 4))
    chunks = tuple(tuple(np.diff(np.unique([0, n, *rng.integers(0, n, rng.integers(5))])).tolist()) for n in shape)
    moves = str(rng.choice(["king", "octile", "sixteen", "orthogonal", "hex"]))
    wrap = bool(rng.random() < 0.3 and not (moves == "hex" and shape[0] % 2)), bool(rng.random() < 0.3)
    return rng, friction, sources, chunks, {"moves": moves, "wrap": wrap, "limit": rng.choice([None, 6.25])}


@pytest.mark.parametrize("is_chunked", [False, True])
@examples(120)
@given(st.integers(0, 2**32))
def test_totals_and_nearest_sources_match_the_oracle(is_chunked, seed):
    _, friction, sources, chunks, options = random_case(seed)
    distance, nearest = solved(friction, sources, chunks if is_chunked else None, **options)
    moves, walls = options["moves"], ~np.isfinite(friction)
    world = oracle.World(
        walls, friction, moves, wrap=options["wrap"], charge="crossed", spacing=None if moves == "hex" else (1, 1)
    )
    each = np.full((len(sources) + 1, *friction.shape), math.inf)
    for number, source in enumerate(sources.tolist()):
        for cell, total in oracle.distances(world, [tuple(source)]).items():
            each[number][cell] = total if total <= (options["limit"] or math.inf) else math.inf
    np.testing.assert_allclose(distance, each.min(axis=0), rtol=1e-12)
    np.testing.assert_allclose(np.take_along_axis(each, nearest[None], 0)[0], distance, rtol=1e-12)
    assert ((nearest == -1) == (distance == math.inf)).all()


@examples(120)
@given(st.integers(0, 2**32))
def test_chunks_give_the_same_bits_with_slopes_row_sizes_wide_margins_and_threads(seed):
    rng, friction, sources, chunks, options = random_case(seed)
    if options["moves"] != "hex" and rng.random() < 0.6:
        options["spacing"] = tuple(0.5 + rng.random((2, len(friction))))
    if options["moves"] != "hex" and rng.random() < 0.6:
        options.update(elevation=rng.random(friction.shape), max_slope=rng.choice([None, 0.5]))
    with pytest.MonkeyPatch.context() as patch, dask.config.set(scheduler="threads", num_workers=3):
        patch.setattr(borders, "SIDE_PER_MARGIN", 1)
        distance, _ = solved(friction, sources, chunks, **options)
    assert np.array_equal(distance, solved(friction, sources, **options)[0])


@pytest.mark.parametrize("scheduler", ["threads", pytest.param("processes", marks=pytest.mark.slow), "pool", "own"])
def test_every_local_scheduler(scheduler):
    friction, sources, graphs_run = noise(60, 70), [(3, 4), (50, 60), (30, 30)], []

    def own(graph, keys, **_):
        graphs_run.append(keys)
        return dask.get(graph, keys)

    pool = ThreadPoolExecutor(2)
    with pool, dask.config.set(scheduler={"pool": pool, "own": own}.get(scheduler, scheduler), num_workers=2):
        found = gw.cost_distance(da.from_array(friction, 25).map_blocks(lambda block: block), sources)
        results = dask.compute(found.distance, found.nearest)
    assert np.array_equal(results, solved(friction, sources))
    assert len(graphs_run) == (found.solves.sum() + 1 if scheduler == "own" else 0)


def test_a_route_that_crosses_a_border_many_times_takes_work_in_proportion():
    friction = np.ones((81, 8))
    friction[1::4, :-1] = friction[3::4, 1:] = math.nan
    found = gw.cost_distance(da.from_array(friction, (81, 4)), (0, 0), "orthogonal")
    assert np.array_equal(found.distance.compute(), gw.cost_distance(friction, (0, 0), "orthogonal").distance)
    assert 41 <= found.solves.sum() <= 43  # It crosses 41 times.
    assert len(found.distance.dask) == 6  # For each chunk: its friction, its solve and its distances.


def test_results_are_lazy_and_share_one_solve_per_chunk(monkeypatch):
    friction, reads = counting_reads(noise(40, 60), 20)
    found = gw.cost_distance(friction, [(1, 1), (39, 59)])
    assert reads == dict(np.ndenumerate(found.solves))
    assert (found.distance.chunks, found.nearest.chunks) == (friction.chunks,) * 2
    searches, search = [], windows.reach_of
    monkeypatch.setattr(windows, "reach_of", lambda *given, **named: searches.append(1) or search(*given, **named))
    distance, nearest = dask.compute(found.distance, found.nearest)
    assert len(searches) == 6 and (distance.dtype, nearest.dtype) == (found.distance.dtype, found.nearest.dtype)
    assert np.array_equal(pickle.loads(pickle.dumps(gw.cost_distance(noise(40, 60), (1, 1)))).nearest, 0 * nearest)


def test_chunks_past_the_limit_are_never_read():
    friction, reads = counting_reads(np.ones((50, 50)), 10)
    found = gw.cost_distance(friction, (5, 7), limit=3.5)
    assert np.array_equal(found.distance.compute(), gw.cost_distance(np.ones((50, 50)), (5, 7), limit=3.5).distance)
    assert set(reads) == {(0, 0), (0, 1)}


def test_what_all_chunks_share_is_computed_once():
    values = noise(40, 40)
    raw, reads = counting_reads(values, 10)
    found = gw.cost_distance(raw / raw.max(), (0, 0))
    assert reads == dict(np.ndenumerate(found.solves + 1))
    assert np.array_equal(found.distance.compute(), gw.cost_distance(values / values.max(), (0, 0)).distance)


def test_a_solve_gets_only_its_own_tasks(monkeypatch):
    sizes, compute = [], graphs.ChunkGraphs.applying
    monkeypatch.setattr(graphs.ChunkGraphs, "applying", lambda *given: sizes.append(len(g := compute(*given))) or g)
    gw.cost_distance(1 + da.random.default_rng(0).random((60, 60), chunks=6), (0, 0))
    assert len(sizes) >= 100 and max(sizes) <= 4


@pytest.mark.parametrize("chunks", [None, 2])
class TestInput:
    def test_a_diagonal_has_its_true_length(self, chunks):
        assert solved(np.array([[1, 9], [9, 3]], np.uint8), (0, 0), chunks)[0][1, 1] == 2 * math.sqrt(2)

    def test_masked_cells_are_walls(self, chunks):
        distance, nearest = solved(np.ma.masked_equal([[1, 3, -9999, 1]], -9999), (0, 0), chunks)
        assert (distance.tolist(), nearest.tolist()) == ([[0, 2, math.inf, math.inf]], [[0, 0, -1, -1]])

    def test_a_lazy_mask_counts_in_the_order_of_argwhere(self, chunks):
        mask = np.array([[0, 0, 0, 1], [1, 0, 0, 0]], bool)
        assert solved(np.ones((2, 4)), da.from_array(mask, 2), chunks)[1].tolist() == [[1, 1, 0, 0], [1, 1, 0, 0]]

    def test_the_friction_is_left_alone(self, chunks):
        friction = np.array([[1, math.nan, 1]])
        solved(friction, (0, 0), chunks)
        assert friction.flags.writeable and math.isnan(friction[0, 1])

    def test_all_sources_on_walls_are_in_one_error(self, chunks):
        friction, heights = np.ones((4, 4)), np.zeros((4, 4))
        friction[3, 3], friction[0, 1], heights[2, 0] = math.nan, math.inf, math.nan
        with pytest.raises(gw.CellError, match=r"3 sources are on walls .*: \(3, 3\), \(0, 1\), \(2, 0\)$"):
            solved(friction, [(3, 3), (0, 0), (0, 1), (2, 0)], chunks, elevation=heights)

    @pytest.mark.parametrize(
        ("friction", "options", "message"),
        [
            ([[1, 1, 1, -2]], {}, r"negative \(-2\) at \(0, 3\)"),
            ([[1, math.nan, 1, 1], [1, 1, 1, -math.inf]], {}, r"negative \(-inf\) at \(1, 3\)"),
            ([[1, 1, 1, 1e200]], {}, r"at \(0, 3\) is past"),
            (np.float32([[1, 1, math.inf, 3.4e38]]), {}, r"at \(0, 3\) is probably a nodata value"),
            ([[True]], {}, "real numbers, not bool"),
            ([[[1]]], {}, "2-D, not 3-D"),
            ([[1]], {"moves": "knight"}, "jump over"),
            ([[1]], {"limit": -1}, "limit must be"),
            ([[1]], {"spacing": (1, [1, 2])}, "spacing"),
            ([[1]], {"max_slope": 1}, "elevation"),
            ([[1]], {"elevation": [[1, 2]]}, "friction is 1×1 but elevation is 1×2"),
            ([[1, 1, 1, 1]], {"elevation": [[0, 0, 0, math.inf]]}, r"elevation .*\(0, 3\)"),
        ],
    )
    def test_bad_input_is_refused(self, chunks, friction, options, message):
        with pytest.raises(gw.GridwayError, match=message):
            solved(np.array(friction), (0, 0), chunks, **options)


def test_unknown_wrong_and_empty_chunks():
    friction = da.ones((6, 4), chunks=2)
    with pytest.raises(gw.ArgumentError, match="compute_chunk_sizes"):
        gw.cost_distance(friction[friction[:, 0] > 0], (0, 0))
    with pytest.raises(gw.ArgumentError, match="is 1×2, but the Dask array says that it is 2×2"):
        gw.cost_distance(friction.map_blocks(lambda block: block[:1]), (0, 0))
    assert solved(np.ones((1, 3)), (0, 0), ((1,), (1, 0, 2)))[0].tolist() == [[0, 1, 2]]


@pytest.mark.slow
def test_a_raster_may_have_more_cells_than_a_grid():
    found = gw.cost_distance(da.ones((60_000, 60_000), chunks=(1000, 1000)), (59_990, 59_990), limit=2)
    assert found.solves.sum() == 1
    assert found.distance[59_990, 59_987:59_991].compute().tolist() == [math.inf, 2, 1, 0]
    with pytest.raises(gw.LimitError, match="rechunk"):
        gw.cost_distance(da.ones((60_000, 60_000), chunks=-1), (0, 0))


@pytest.mark.parametrize("scheduler", ["sync", "threads"])
def test_ctrl_c_ends_the_work(scheduler):
    reads, threads = [], threading.active_count()

    def read(block, block_id):
        reads.append(block_id)
        if block_id == (0, 2):
            signal.raise_signal(signal.SIGINT)
        return block

    friction = da.ones((4, 400), chunks=4).map_blocks(read, meta=np.empty((0, 0)))
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with dask.config.set(scheduler=scheduler), pytest.raises(KeyboardInterrupt):
            gw.cost_distance(friction, (0, 0))
    finally:
        signal.signal(signal.SIGINT, handler)
    assert len(reads) < 6 and threading.active_count() <= threads


@pytest.mark.parametrize("moves", ["orthogonal", "king", "octile", "sixteen"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("shape", [(5, 6), (67, 90)])
def test_nan_is_the_same_wall_as_inf(moves, dtype, shape):
    random = np.random.default_rng(3)
    is_wall, sources = random.random(shape) < 0.2, [(0, 0), (4, 5)]
    is_wall[0, 0] = is_wall[4, 5] = False
    by_row = random.uniform(1, 2, (2, shape[0]))
    rules = {}, {"wrap": True}, {"limit": 20}, {"elevation": random.random(shape)}, {"spacing": tuple(by_row)}
    for values in np.ones(shape), random.integers(0, 4, shape), random.uniform(1, 9, shape):
        for rule in rules:
            one, other = (
                gw.cost_distance(np.where(is_wall, wall, values).astype(dtype), sources, moves, **rule)
                for wall in (np.nan, np.inf)
            )
            assert np.array_equal(one.distance, other.distance) and np.array_equal(one.nearest, other.nearest)
