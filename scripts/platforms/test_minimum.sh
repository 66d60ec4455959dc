# Build and test with the oldest Python and packages that pyproject.toml allows.
. scripts/platforms/common.sh

home=$PWD/build/minimum/python
oldest=$("$TOOLS/python" scripts/minimum_versions.py python)
if [ "$(cat "$home/made-for" 2>/dev/null)" != "$oldest" ]; then
    rm -rf build/minimum
    micromamba create --quiet --yes --prefix "$home" --override-channels -c conda-forge "$oldest" pip
    echo "$oldest" > "$home/made-for"
fi

# install_pins PYTHON GROUP
install_pins() {
    "$TOOLS/python" scripts/minimum_versions.py "$2" > "build/minimum/$2.txt"
    "$1" -m pip install --quiet --requirement "build/minimum/$2.txt"
}

install_pins "$home/bin/python" packages

rm -rf build/minimum/lib.*  # It may hold modules that have since been removed.
# In isolation, pip would build with the newest Cython, NumPy and setuptools.
GRIDWAY_BUILD=minimum "$home/bin/python" -m pip install --quiet --no-build-isolation --no-deps --force-reinstall .
"$home/bin/python" $PYTEST "$@"

"$home/bin/python" -m venv build/minimum/lint
install_pins build/minimum/lint/bin/python lint
PATH=$PWD/build/minimum/lint/bin:$PATH
ruff check
cython-lint src/gridway/_kernels
PYTHONPATH=src lint-imports
