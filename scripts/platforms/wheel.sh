# wheel.sh PYTHON: a manylinux wheel for that Python, in dist/.
. scripts/platforms/common.sh

built=$(mktemp -d)
trap 'rm -rf "$built"' EXIT
rm -rf build/fast/lib.*  # It may hold modules that have since been removed.
# A Python's own way of linking may write its folder into each kernel.
LDSHARED="${CC:-cc} -shared" "$TOOLS/pip" --python "$(command -v "$1")" wheel --quiet --no-deps --wheel-dir "$built" .
PATH=$TOOLS:$PATH auditwheel repair --wheel-dir dist "$built"/*.whl
