"""Compiles the kernels. Everything else about the build is in pyproject.toml."""

import os
import sys
from pathlib import Path

import numpy as np
from Cython.Build import cythonize
from setuptools import Extension, setup

KERNELS = Path("src/gridway/_kernels")
# Cython's runtime for memoryviews, which would otherwise be compiled into every kernel.
SHARED = "gridway._kernels._shared"

# A checked build turns an index out of range in a kernel into an error, for the tests. A sanitized build also
# watches the buffers that kernels allocate themselves, and their arithmetic.
VARIANT = os.environ.get("GRIDWAY_BUILD", "fast")
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if VARIANT == "sanitized" else []
# Python builds with -fwrapv, which would hide a signed overflow from the sanitizer.
OPTIMISATION = {
    "fast": ["-O3", "-g0"],
    "checked": ["-O1", "-g0"],
    "minimum": ["-O1", "-g0"],  # Built with the oldest supported Cython and NumPy.
    "sanitized": ["-O1", "-g1", "-fno-wrapv"],
}[VARIANT]
# Each build has its own folder, so that one never picks up another's files.
BUILD = f"build/{VARIANT}"


def extension(name: str, source: str) -> Extension:
    # Fused multiply-adds would round differently from one processor to the next.
    flags = [*OPTIMISATION, "-ffp-contract=off", *SANITIZERS]
    return Extension(
        name,
        [source],
        # Cython does not see the headers that a header includes.
        depends=[
            header.as_posix() for folder in (Path(source).parent, KERNELS / "common") for header in folder.glob("*.h")
        ],
        include_dirs=[(KERNELS / "common").as_posix(), np.get_include()],
        define_macros=[("NPY_NO_DEPRECATED_API", "NPY_1_7_API_VERSION")],
        extra_compile_args=[] if sys.platform == "win32" else flags,
        extra_link_args=SANITIZERS,
    )


# Where processes start by spawning, each of Cython's workers imports this file.
if __name__ == "__main__":
    kernels = [
        extension(".".join(source.with_suffix("").parts[1:]), source.as_posix())
        for source in sorted(KERNELS.rglob("*.pyx"))
    ]
    setup(
        ext_modules=cythonize(
            [extension(SHARED, (KERNELS / "_shared.c").as_posix()), *kernels],
            # C made from one NumPy's declarations may not compile with another's headers.
            build_dir=f"{BUILD}/{np.__version__}",
            include_path=["src"],
            nthreads=os.cpu_count(),
            shared_utility_qualified_name=SHARED,
            compiler_directives={
                "language_level": 3,
                "boundscheck": VARIANT == "checked",
                "initializedcheck": VARIANT == "checked",
                "wraparound": False,
                "cdivision": True,
                "auto_pickle": False,
                "binding": False,
                "freethreading_compatible": True,
            },
        ),
        options={"build": {"build_base": BUILD}, "build_ext": {"parallel": os.cpu_count()}},
    )
