"""Opens a raster and its sidecars, the files beside it that share its name.

- `costs.tif.aux.xml` gives nodata, scale, offset, band descriptions, alpha, the transform and a CRS in WKT. As in GDAL,
  these override the raster's own.
- `costs.tif.msk` is a mask, which must be a TIFF of the same size. It adds walls.
- `costs.prj` gives the CRS of `costs.asc`.

No other file is read, including `.tfw` and overviews. GDAL gets validated copies of the sidecars, no real path and one
driver, so it cannot open anything that a file names.
"""

import os
import shutil
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from xml.etree import ElementTree

from gridway.base.arrays import Mask
from gridway.base.errors import FormatError, GridwayError
from gridway.base.limits import check_size
from gridway.formats.geo.windows import Window, bounds
from gridway.puzzle.text.lines import check_length, read_whole

MAX_RASTER_BYTES = 2**32
MAX_SIDECAR_BYTES = 2**26
KINDS = {"GTiff": "GeoTIFF", "AAIGrid": "ESRI ASCII grid"}
# The band settings that are copied from an .aux.xml. None of these can name a file.
BAND_NUMBERS = ("NoDataValue", "Scale", "Offset")
BAND_SETTINGS = (*BAND_NUMBERS, "Description", "ColorInterp", "UnitType")
# GDAL's flag for a mask that all bands share.
PER_DATASET = 2


class RasterFiles(NamedTuple):
    # With None, the file at `path` is read in place and may have any size. See `served` for the thread to use.
    content: BinaryIO | None
    path: str | None  # Where to look for sidecars.
    driver: str  # GDAL's name for the format.


@contextmanager
def opened_raster(files: RasterFiles) -> Iterator[Any]:
    """Open the raster as a rasterio dataset, applying its .aux.xml and, for an ASCII grid, its .prj."""
    rasterio = import_module("rasterio")
    try:
        with (
            rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="FALSE", GDAL_PAM_ENABLED="YES", AAIGRID_DATATYPE="Float64"),
            ExitStack() as stack,
        ):
            sidecars = _sidecars(files)
            if files.content is None:
                from gridway.formats.geo.served import served

                assert files.path is not None
                raster = stack.enter_context(served(files.path, sidecars, "r", driver=files.driver))
            else:
                memory = stack.enter_context(rasterio.MemoryFile(filename="raster.data"))
                shutil.copyfileobj(files.content, memory)
                for name, content in sidecars.items():
                    stack.enter_context(rasterio.MemoryFile(content, dirname=memory.name.split("/")[-2], filename=name))
                with warnings.catch_warnings(action="ignore", category=rasterio.errors.NotGeoreferencedWarning):
                    raster = stack.enter_context(memory.open(driver=files.driver))
                check_size(raster.shape)
            _check(raster)
            if "raster.prj" in sidecars and not raster.crs:
                raise FormatError("the .prj beside it is not a coordinate system", advice="repair or remove it")
            yield raster
    except (rasterio.errors.RasterioError, rasterio.errors.CRSError, UnicodeError):
        raise FormatError(f"this is not a valid {KINDS[files.driver]}; it may be damaged or cut short") from None


def masked_by_sidecar(files: RasterFiles, band: int, shape: tuple[int, int], window: Window) -> Mask | None:
    """The cells in a window of a band, counted from 0, that the raster's .msk hides.

    It is opened here because GDAL would try every driver on it, and some follow links to other files.
    """
    if files.path is None or (sidecar := _find_sidecar(files.path, ".msk")) is None:
        return None
    with _open_sidecar(sidecar) as file:
        mask_files = RasterFiles(None, str(sidecar), "GTiff")
        if files.content is not None:
            check_length(file, MAX_RASTER_BYTES, "a mask")
            mask_files = mask_files._replace(content=file)
        with opened_raster(mask_files) as mask:
            flags = mask.tags().get(f"INTERNAL_MASK_FLAGS_{band + 1}", "")
            index = 0 if flags.isdecimal() and int(flags[:9]) & PER_DATASET else band
            if mask.shape != shape or index >= mask.count:
                raise FormatError("its size or its bands do not match the raster's")
            hidden: Mask = mask.read(index + 1, window=bounds(window)) == 0
    return hidden


def _check(raster: Any) -> None:
    # GDAL decodes a whole block at once, of every band if they are interleaved.
    is_interleaved = raster.tags(ns="IMAGE_STRUCTURE").get("INTERLEAVE") == "PIXEL"
    check_size((*raster.block_shapes[0], raster.count) if is_interleaved else raster.block_shapes[0])
    # GDAL would open that file when asked for a mask.
    if raster.get_tag_item("OVERVIEW_FILE", "OVERVIEWS"):
        raise FormatError("the raster names another file for its overviews", advice="copy it with gdal_translate")


def _find_sidecar(stem: str, suffix: str) -> Path | None:
    """Return the sidecar with this suffix, or None. It must be a regular file, since a pipe or device may never end."""
    return next((Path(name) for name in (stem + suffix, stem + suffix.upper()) if os.path.isfile(name)), None)


@contextmanager
def _open_sidecar(sidecar: Path) -> Iterator[BinaryIO]:
    """Open a sidecar. Failing to read it is an error, since it may hold walls."""
    try:
        with sidecar.open("rb") as file:
            yield file
    except (OSError, ValueError, LookupError, ElementTree.ParseError) as error:
        if isinstance(error, GridwayError) and not isinstance(error, FormatError):
            raise
        cause = error.strerror if isinstance(error, OSError) else str(error)[:100]
        raise FormatError(f"{sidecar.name!r} beside it cannot be read: {cause}", advice="repair or remove it") from None


def _sidecars(files: RasterFiles) -> dict[str, bytes]:
    """The copies that GDAL gets, by name."""
    copies = {}
    if files.path and (sidecar := _find_sidecar(files.path, ".aux.xml")):
        with _open_sidecar(sidecar) as file:
            copies["raster.data.aux.xml"] = _band_settings(bytes(read_whole(file, MAX_SIDECAR_BYTES, "an .aux.xml")))
    if files.path and files.driver == "AAIGrid" and (sidecar := _find_sidecar(os.path.splitext(files.path)[0], ".prj")):
        with _open_sidecar(sidecar) as file:
            text = read_whole(file, MAX_SIDECAR_BYTES, "a .prj").decode("utf-8-sig", "replace").strip()
            # GDAL's reader knows ArcInfo's keywords and the first version of WKT, but not the second.
            copies["raster.prj"] = (_as_wkt1(text) if "[" in text else text).encode()
    return {name: content for name, content in copies.items() if content}


def _as_wkt1(wkt: str) -> str:
    return str(import_module("rasterio.crs").CRS.from_wkt(wkt).to_wkt())


def _band_settings(xml: bytes) -> bytes:
    """Return a copy of an .aux.xml that keeps only the band settings and the georeference."""
    if not xml.strip():
        return b""
    given, kept = ElementTree.fromstring(xml), ElementTree.Element("PAMDataset")

    def keep(element: ElementTree.Element, parent: ElementTree.Element, *attributes: str) -> ElementTree.Element:
        copy = ElementTree.SubElement(parent, element.tag, {a: v for a, v in element.items() if a in attributes})
        copy.text = (element.text or "").strip()
        return copy

    for system in given.iterfind("SRS"):
        # GDAL also takes a path or an address here, so only WKT is passed on.
        if wkt := (system.text or "").strip():
            keep(system, kept).text = _as_wkt1(wkt)
    for transform in given.iterfind("GeoTransform"):
        keep(transform, kept)
    for values in given.iterfind("Metadata/MDI[@key='NODATA_VALUES']"):
        keep(values, ElementTree.SubElement(kept, "Metadata"), "key")
    for band in given.iterfind("PAMRasterBand"):
        copy = keep(band, kept, "band")
        for setting in band:
            if setting.tag in BAND_NUMBERS:
                float(setting.text or "")  # This raises an error where GDAL would read 0.
            if setting.tag in BAND_SETTINGS:
                keep(setting, copy, "le_hex_equiv")
    return bytes(ElementTree.tostring(kept, encoding="utf-8"))
