# The portable tests on 64-bit Arm: Debian's cross compiler, and its arm64 Python under qemu-user.
. scripts/platforms/common.sh
need gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

home=$PWD/build/aarch64
root=$home/root
python=$root/usr/bin/python

# An apt with its own state fetches the packages, so this machine's gains no second architecture.
if [ ! -x "$python" ]; then
    mkdir -p "$home/apt/lists/partial" "$home/apt/archives/partial" "$root"
    apt="apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=$(id -un)"
    apt="$apt -o Dir::State=$home/apt -o Dir::State::status=/dev/null -o Dir::Cache=$home/apt -o Debug::NoLocking=1"
    $apt update
    $apt install --download-only --no-install-recommends python3 libpython3-dev libstdc++6
    for package in "$home"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
    # Python takes this script for itself, so the processes that it starts run under qemu too.
    printf '#!/bin/sh\nexec qemu-aarch64 -L "%s" -0 "$0" "$0"3 "$@"\n' "$root" > "$python"
    chmod +x "$python"
fi

version=$("$python" -c 'import sysconfig; print(sysconfig.get_python_version())')
site=$root/usr/lib/python3/dist-packages
install_into "$site" --python-version "$version" --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64

CC=aarch64-linux-gnu-gcc LDSHARED="aarch64-linux-gnu-gcc -shared" SETUPTOOLS_EXT_SUFFIX=.so \
    CFLAGS="-DNDEBUG -I$root/usr/include/python$version -I$site/numpy/_core/include -idirafter $root/usr/include" \
    build_into "$site" "$home/objects"

swap_grids "$home" "$python"
# Emulation is several times slower, so each test draws fewer examples.
"$python" $PYTEST @tests/platforms/portable.txt -m "not slow" --examples 20 "$@"
