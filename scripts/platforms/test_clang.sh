# The portable tests, on kernels built by clang.
. scripts/platforms/common.sh
need clang

export CC=clang LDSHARED="clang -shared"
"$TOOLS/python" -m venv --without-pip build/clang/venv
python=build/clang/venv/bin/python
site=$($python -c 'import sysconfig; print(sysconfig.get_path("platlib"))')
install_into "$site"
build_into "$site" build/clang/objects
$python $PYTEST @tests/platforms/portable.txt "$@"
