# For each Python: make its wheel, install that with no compiler, and run the tests on it.
. scripts/platforms/common.sh

for version in ${VERSIONS:-3.11 3.12 3.13 3.14 3.14t}; do
    home=$PWD/build/wheels/$version
    case $version in
        # The test extras have no wheels without the GIL.
        *t) python=python-freethreading=${version%t} extras= tests=@tests/platforms/portable.txt ;;
        *) python=python=$version extras=[test] tests="tests docs README.md" ;;
    esac
    [ -d "$home" ] || micromamba create --quiet --yes --prefix "$home" --override-channels -c conda-forge "$python" pip
    sh scripts/platforms/wheel.sh "$home/bin/python"

    wheel=$(ls -t dist/*.whl | head -n 1)
    "$home/bin/pip" install --quiet --only-binary :all: --force-reinstall --no-deps "$wheel"
    "$home/bin/pip" install --quiet --only-binary :all: "$wheel$extras" hypothesis pytest pytest-xdist
    "$home/bin/python" $PYTEST $tests "$@"
done
