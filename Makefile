PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile
KERNELS := $(shell find src/gridway/_kernels -name '*.pyx' -o -name '*.pxd' -o -name '*.h')
PYTEST := $(BIN)/pytest --numprocesses auto --dist worksteal
# The tests that drive the kernels. The rest only read, draw and report what these return.
KERNEL_TESTS := tests/pieces tests/kernels tests/search tests/grid tests/puzzle tests/fleet tests/generate/test_mazes.py tests/raster/test_cost_distance.py
COPIED := \( -name '*.py' -o -name '*.css' -o -name '*.html' -o -name '*.js' \)
TOOLS := build/tools
MINUTES ?= 30
# The percentage of each property test's examples that `make test` draws.
EXAMPLES ?= 30

# The tests start hundreds of Pythons, and without cached bytecode each would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo quick test test-external fuzz sanitize lint docs bench wheel
.PHONY: test-minimum test-wheels test-clang test-aarch64 test-windows

demo: $(VENV)/built
	$(BIN)/gridway solve examples/lever.txt

quick: $(VENV)/built $(VENV)/extra-test
	$(PYTEST) -m "not slow and not external" --examples 10 $(ARGS)

# The second pass imports the build with bounds checks, and draws other examples.
test: $(VENV)/built $(VENV)/extra-test build/checked/site/built
	$(PYTEST) -m "not external" --examples $(EXAMPLES)
	GRIDWAY_BUILD=checked PYTHONPATH="$(CURDIR)/build/checked/site" \
		$(PYTEST) --hypothesis-seed 1 --examples $$(($(EXAMPLES) / 3)) -m "not external" $(KERNEL_TESTS)

# The tests that need a browser, a Dask cluster or a compiler.
test-external: $(VENV)/built $(VENV)/extra-test $(VENV)/extra-docs
	$(PYTEST) -m external $(ARGS)

docs: $(VENV)/built $(VENV)/extra-docs
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning docs build/site
	@echo "Open build/site/index.html"

# The property tests on fresh random seeds, round after round, until one fails or MINUTES have passed.
fuzz: $(VENV)/built $(VENV)/extra-test
	end=$$(($$(date +%s) + 60 * $(MINUTES))); while [ $$(date +%s) -lt $$end ]; do \
		$(PYTEST) --exitfirst -m hypothesis --fresh $(ARGS) || exit; done

# AddressSanitizer and UBSan, with GCC on Linux, on the kernels' tests and the fuzz of the readers.
# Python itself is not built with them, so the runtime is preloaded.
sanitize: $(VENV)/extra-test build/sanitized/site/built
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc PYTHONPATH="$(CURDIR)/build/sanitized/site" \
		GRIDWAY_BUILD=sanitized $(PYTEST) --capture=sys $(KERNEL_TESTS) tests/test_fuzz.py $(ARGS)

# A manylinux wheel in dist/, for the Python that PYTHON names.
wheel: $(TOOLS)/ready
	sh scripts/platforms/wheel.sh $(PYTHON)

# Each installs what it needs, on Debian with micromamba, and keeps its own folder in build/.
test-minimum test-wheels test-clang test-aarch64 test-windows: test-%: $(TOOLS)/ready
	sh scripts/platforms/test_$*.sh $(ARGS)

# These swap saved grids with this machine's own build.
test-aarch64 test-windows: $(VENV)/built

# An older pip takes the wrong wheels for a Python without the GIL.
$(TOOLS)/ready:
	$(PYTHON) -m venv $(TOOLS)
	$(TOOLS)/bin/pip install --quiet --upgrade auditwheel Cython numpy patchelf pip setuptools
	touch $@

# cython-lint looks for pycodestyle on the PATH.
lint: $(VENV)/extra-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint src/gridway/_kernels
	$(BIN)/lint-imports
	$(BIN)/mypy

# For example: make bench ARGS="octile --quick"
bench: $(VENV)/built $(VENV)/extra-bench
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/built: pyproject.toml setup.py $(KERNELS) | $(BIN)/python
	@echo "Compiling the kernels, which takes a minute or two."
	$(PIP) --editable .
	touch $@

# An extra's packages are installed by name, since ".[extra]" would compile the kernels again.
$(VENV)/extra-%: pyproject.toml | $(VENV)/built
	$(BIN)/python -c "import tomllib; config = tomllib.load(open('$<', 'rb')); \
		extras = config['project']['optional-dependencies'] | {'build': config['build-system']['requires']}; \
		print(*extras['$*'], sep='\n')" > $@.txt
	$(PIP) --requirement $@.txt
	touch $@

# The checked and the sanitized build. Only changed kernels are compiled again, and Python files are copied afresh.
build/%/site/built: build/%/configured $(KERNELS) $(shell find src/gridway $(COPIED))
	find $(@D) $(COPIED) -delete
	GRIDWAY_BUILD=$* $(BIN)/python setup.py --quiet build --build-lib $(@D) > $(<D)/log 2>&1 || { cat $(<D)/log; false; }
	touch $@

.PRECIOUS: build/%/configured
build/%/configured: setup.py | $(VENV)/extra-build
	rm -rf $(@D)
	mkdir -p $(@D)/site
	touch $@
