"""Compiles the kernels. Everything else about the build is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# A checked build turns an index out of range in a kernel into an error, for the tests.
CHECKED = os.environ.get("GRIDWAY_CHECKED") == "1"
# A sanitized build also watches the buffers that kernels allocate themselves, and their arithmetic.
SANITIZED = os.environ.get("GRIDWAY_SANITIZED") == "1"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if SANITIZED else []
# Each build has its own folder, so that one never picks up another's files.
BUILD = "build/checked" if CHECKED else "build/sanitized" if SANITIZED else "build/fast"
# Python builds with -fwrapv, which would hide a signed overflow from the sanitizer.
OPTIMISATION = ["-O1", "-g1", "-fno-wrapv"] if SANITIZED else ["-O3", "-g0"]
KERNELS = Path("src/gridway/_kernels")

extensions = [
    Extension(
        f"gridway._kernels.{source.stem}",
        [source.as_posix()],
        include_dirs=[KERNELS.as_posix()],
        # Fused multiply-adds would round differently from one processor to the next.
        extra_compile_args=[] if sys.platform == "win32" else [*OPTIMISATION, "-ffp-contract=off", *SANITIZERS],
        extra_link_args=SANITIZERS,
    )
    for source in sorted(KERNELS.glob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        extensions,
        build_dir=BUILD,
        include_path=["src"],
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
    options={"build": {"build_base": BUILD}, "build_ext": {"parallel": os.cpu_count()}},
)
