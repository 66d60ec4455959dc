"""`gridway field` replaces its files only when both are complete."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import rasterio

from gridway.cli.field import in_memory, outputs
from tests.support.field_command import field, friction, read, write_raster
from tests.support.processes import GRIDWAY, PATIENCE, on_terminal, signal_once_waiting, wait_until

LIMITED = """
import resource, sys
from gridway.cli.app import main
from gridway.cli.field import command
limit, command.MAX_CELLS_IN_MEMORY = int(sys.argv.pop()), int(sys.argv.pop())
resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
main()
"""


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on the size of a file")
@pytest.mark.parametrize(
    ("out", "cells_in_memory", "room", "blamed"),
    [
        ("t.tif", 10**6, 99, "t.tif"),
        ("t.tif", 10**6, -1, "t.tif"),
        ("t.tif", 0, -9000, "t.tif"),
        ("t.npy", 10**6, -1, "t.npy"),
        ("t.tif", 0, 99, ""),
    ],
)
def test_a_full_disk_changes_no_file(out, cells_in_memory, room, blamed, monkeypatch):
    """A negative `room` counts from the size that the file needs."""
    monkeypatch.setattr(in_memory, "WINDOW_SIZE", (256, 256))
    write_raster("f.tif", np.nan_to_num(friction((100, 100)), nan=3))
    field(f"f.tif --start 0,0 --out {out} --nearest z.tif")
    limit = room % os.path.getsize(out)
    for name in out, "z.tif", "z.tif.aux.xml":
        Path(name).write_text("old")
    before = files()
    arguments = f"field f.tif --start 0,0 --out {out} --nearest z.tif {cells_in_memory} {limit}".split()
    result = subprocess.run([sys.executable, "-c", LIMITED, *arguments], capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr == f"gridway: error: {blamed or f'a temporary file in {os.getcwd()}'}: File too large\n"
    assert files() == before


def test_ctrl_c_while_writing_changes_no_file(either_way, monkeypatch):
    def interrupted(parts, *_):
        yield next(iter(parts))
        raise KeyboardInterrupt

    write_raster("f.tif", friction())
    Path("t.tif").write_text("old")
    before = files()
    monkeypatch.setattr(outputs, "_with_repeats", interrupted)
    field("f.tif --start 0,0 --out t.tif --nearest z.tif", 130)
    assert files() == before


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without a signal")
def test_sigterm_leaves_no_unfinished_file():
    with subprocess.Popen([*GRIDWAY, "field", "-", "--out", "t.npy"], stdin=subprocess.PIPE) as process:
        wait_until(files)
        signal_once_waiting(process, signal.SIGTERM)
        assert process.wait(PATIENCE) == 143
    assert not files()


def test_progress_is_shown_on_a_terminal():
    write_raster("f.tif", friction())
    shown, printed = on_terminal("stderr", "field", "f.tif", "--start", "0,0", "--out", "t.npy")
    assert "Writing" in shown
    assert "cells reached" in printed


def test_old_sidecars_are_removed():
    write_raster("f.tif", [[2, 2]])
    nodata = '<PAMDataset><PAMRasterBand band="1"><NoDataValue>60</NoDataValue></PAMRasterBand></PAMDataset>'
    for suffix in "", ".aux.xml", ".ovr", ".MSK":
        Path(f"t.tif{suffix}").write_text(nodata)
    field("f.tif --start 0,0 --out t.tif")
    assert sorted(files()) == ["f.tif", "t.tif"]
    assert read("t.tif").tolist() == [[0, 60]]


def test_a_system_that_geotiff_cannot_express_is_kept():
    crs = rasterio.CRS.from_proj4("+proj=ob_tran +o_proj=longlat +o_lat_p=40 +lon_0=10 +datum=WGS84")
    write_raster("f.tif", [[2, 2]], crs=crs, transform=rasterio.Affine(0.1, 0, 0, 0, -0.1, 0))
    assert "f.tif.aux.xml" in files()
    field("f.tif --start 0,0 --spacing 1 --out t.tif")
    with rasterio.open("f.tif") as given, rasterio.open("t.tif") as result:
        assert result.crs.to_proj4() == given.crs.to_proj4()


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--out ./f.tif", "--out would overwrite the input"),
        ("--out t.tif --nearest link.tif", "--nearest would overwrite the input"),
        ("--elevation dem.npy --out dem.npy", "would overwrite the input"),
        ("--out t.tif --nearest ./t.tif", "the same file"),
        ("--out t.csv", "a name that ends in .tif"),
        ("--nearest z.png", "a name that ends in .tif, .tiff or .npy"),
        ("--out folder.tif", "needs a regular file"),
        ("--out t.tif --nearest none/z.tif", "none/z.tif: No such file"),
        ("--out none/t.png", "none/t.png: No such file"),
    ],
)
def test_outputs_are_checked_before_the_input_is_read(flags, said):
    for name in "f.tif", "dem.npy":
        Path(name).write_text("damaged")
    os.link("f.tif", "link.tif")
    os.mkdir("folder.tif")
    before = files()
    assert said in field(f"f.tif --start 0,0 {flags}", 2)
    assert files() == before
