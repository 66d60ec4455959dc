# The portable tests and those of Windows's habits: mingw-w64, and conda-forge's Python under Wine.
. scripts/platforms/common.sh
need gcc-mingw-w64-x86-64-win32 wine wine64

home=$PWD/build/windows
root=$home/python
site=$root/Lib/site-packages
# NumPy calls functions that Wine's own C runtime lacks, so Microsoft's is used, which comes with this Python.
# Python would ask Wine's unfinished WMI for the version of Windows. A crash must not wait for a debugger.
export WINEPREFIX="$home/wine" WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;wbemprox,winedbg.exe,mscoree,mshtml="

if [ ! -e "$root/python.exe" ]; then
    micromamba create --quiet --yes --prefix "$root" --platform win-64 --override-channels -c conda-forge python=3.12
    rm -rf "$root/lib"  # Its pip, in a second folder that Windows could not tell from Lib.
fi
[ -d "$WINEPREFIX" ] || wine winecfg -v win10
# pip reads a requirement's markers for this machine, so what only Windows needs is named here.
install_into "$site" --python-version 3.12 --platform win_amd64 colorama mslex

compiler=x86_64-w64-mingw32-gcc
CC=$compiler LDSHARED="$compiler -shared -static-libgcc $root/python312.dll" SETUPTOOLS_EXT_SUFFIX=.pyd \
    CFLAGS="-DNDEBUG -I$root/include -I$site/numpy/_core/include" \
    build_into "$site" "$home/objects"

# Python under Wine cannot start on every kind of Unix stream, but it can on pipes.
on_wine() {
    { { : | wine "$root/python.exe" "$@" 2>&1; echo $? > "$home/status"; } || true; } | cat
    return "$(cat "$home/status")"
}
swap_grids build/windows on_wine
on_wine $PYTEST @tests/platforms/portable.txt "$@"
