# What the scripts of this folder share. The Makefile runs them from the project's root.
set -eu

TOOLS=$PWD/build/tools/bin
PYTEST="-m pytest -p no:cacheprovider --numprocesses auto --dist worksteal"

# Install those of these Debian packages that are missing.
need() {
    missing=$(for package; do dpkg-query -Wf '${Status}' "$package" 2>&1 | grep -q 'ok installed' || echo "$package"; done)
    if [ -n "$missing" ]; then
        as_root=$([ "$(id -u)" -eq 0 ] || echo sudo)
        $as_root apt-get update -qq
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
    fi
}

# install_into SITE [FLAG...]: what gridway and its portable tests import. The flags tell pip of another platform.
install_into() {
    [ -d "$1/xdist" ] || "$TOOLS/pip" install --quiet --only-binary :all: --target "$@" \
        click numpy pillow pyyaml rich hypothesis pytest pytest-xdist
}

# build_into SITE FOLDER: gridway, by the compiler that CC, CFLAGS and LDSHARED describe. Its objects go in the folder.
build_into() {
    "$TOOLS/python" setup.py --quiet build --build-lib "$1" --build-temp "$2"
}

# swap_grids FOLDER PYTHON...: this machine's build and another each open what the other saved.
swap_grids() {
    folder=$1
    shift
    .venv/bin/python tests/platforms/swap.py save "$folder/from-here"
    "$@" tests/platforms/swap.py check "$folder/from-here"
    "$@" tests/platforms/swap.py save "$folder/from-there"
    .venv/bin/python tests/platforms/swap.py check "$folder/from-there"
}
