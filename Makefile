PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
KERNELS := $(shell find src/gridway/_kernels -name '*.pyx' -o -name '*.pxd' -o -name '*.h')
PYTEST := $(BIN)/pytest --numprocesses auto --dist worksteal
# The tests that drive the kernels. The rest only read, draw and report what these return.
KERNEL_TESTS := tests/kernels tests/search tests/grid tests/puzzle tests/fleet tests/generate/test_mazes.py
COPIED := \( -name '*.py' -o -name '*.css' -o -name '*.html' -o -name '*.js' \)
CHECKED := build/checked/site
SANITIZED := build/sanitized/site

.PHONY: demo quick test sanitize lint bench

demo: $(VENV)/built
	$(BIN)/gridway solve examples/lever.txt

# For daily use: one build, fewer random examples, and none of the tests that are slow or mostly start programs.
quick: $(VENV)/built $(VENV)/extra-test
	$(PYTEST) -m "not slow" --examples 20 --ignore tests/render/test_page.py --ignore-glob '*stress*' $(ARGS)

# The second run imports the build with bounds checks; tests/kernels/test_checked_build.py makes sure of it.
test: $(VENV)/built $(VENV)/extra-test $(CHECKED)/built
	$(PYTEST)
	GRIDWAY_BUILD=checked PYTHONPATH="$(CURDIR)/$(CHECKED)" $(PYTEST) $(KERNEL_TESTS)

# AddressSanitizer and UBSan, with GCC on Linux. Python itself is not built with them, so the runtime is preloaded.
sanitize: $(VENV)/built $(VENV)/extra-test
	rm -rf $(SANITIZED)
	GRIDWAY_BUILD=sanitized $(PIP) --no-deps --target $(SANITIZED) .
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc PYTHONPATH="$(CURDIR)/$(SANITIZED)" \
		$(BIN)/pytest --capture=sys $(KERNEL_TESTS) $(ARGS)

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
	$(BIN)/python -c "import tomllib; project = tomllib.load(open('$<', 'rb'))['project']; \
		print(*project['optional-dependencies']['$*'], sep='\n')" > $@.txt
	$(PIP) --requirement $@.txt
	touch $@

# A changed Python or page file is only copied across; the kernels are compiled when they change.
$(CHECKED)/built: $(CHECKED)/compiled $(shell find src/gridway $(COPIED))
	find $(CHECKED) $(COPIED) -delete
	tar -C src -cf - $(patsubst src/%,%,$(filter src/%,$^)) | tar -C $(CHECKED) -xf -
	touch $@

$(CHECKED)/compiled: pyproject.toml setup.py $(KERNELS) | $(VENV)/built
	rm -rf $(dir $(CHECKED))
	GRIDWAY_BUILD=checked $(PIP) --no-deps --target $(CHECKED) .
	touch $@
