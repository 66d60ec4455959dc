"""Choose and check the files for `--out` before any work is done."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePath

from gridway.base.errors import ArgumentError, GridwayError
from gridway.cli.values import bad_value
from gridway.formats.loading import format_of

NAME = "{name}"
GEOJSON = ".geojson"


def is_geojson(out: str) -> bool:
    return PurePath(out).suffix.lower() == GEOJSON


def picture_files(out: str, files: Sequence[str], format: str | None) -> list[str]:
    """Return the output path for each file. None may be an input, or the output of another file."""
    from gridway.render.picture import SUFFIXES

    if PurePath(out).suffix.lower() not in SUFFIXES and not is_geojson(out):
        raise bad_value("--out", f"a name that ends in {', '.join(SUFFIXES)} or {GEOJSON}", out)
    if len(files) > 1 and NAME not in out:
        example = f"{NAME}-solved{PurePath(out).suffix}"
        raise ArgumentError(f"each file needs a picture of its own; put {NAME} in --out, like '{example}'")
    pictures = [out.replace(NAME, "stdin" if file == "-" else PurePath(file).stem) for file in files]
    inputs = {file_identity(path) for file in files for path in inputs_of(file, format)}
    drawn: dict[object, str] = {}
    for file, picture in zip(files, pictures, strict=True):
        _check_place(picture, inputs)
        if (first := drawn.setdefault(file_identity(picture), file)) != file:
            raise ArgumentError(f"{first} and {file} would both be drawn in {picture}")
    return pictures


def check_picture_file(out: str, files: Sequence[str]) -> None:
    """Check `--out` for a command that draws one picture from all these files."""
    from gridway.render.picture import SUFFIXES

    if PurePath(out).suffix.lower() not in SUFFIXES:
        raise bad_value("--out", f"a name that ends in {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}", out)
    _check_place(out, {file_identity(0 if file == "-" else file) for file in files})


def _check_place(picture: str, inputs: set[object]) -> None:
    if file_identity(picture) in inputs:
        raise ArgumentError(f"--out would overwrite the input {picture}; choose another name")
    if not os.path.isdir(folder := os.path.dirname(picture) or os.curdir):
        raise ArgumentError(f"--out names the folder {folder}, which does not exist")


def inputs_of(file: str, format: str | None) -> list[str | int]:
    """Return the file and, for a ROS map, its image. A file that cannot be read is reported later."""
    if file == "-":
        return [0]
    with suppress(GridwayError, OSError):
        if os.path.isfile(file):
            with open(file, "rb") as stream:
                format = format or format_of(stream, file)
        if format == "ros":
            from gridway.formats.maps.ros import image_path

            return [file, str(image_path(Path(file)))]
    return [file]


def file_identity(path: str | int) -> object:
    """Return a key that is equal for all names of one file, including links."""
    try:
        status = os.stat(path)
    except ValueError:  # No file has a null character in its name.
        return path
    except OSError:
        return path if isinstance(path, int) else os.path.normcase(os.path.realpath(path))
    return status.st_dev, status.st_ino
