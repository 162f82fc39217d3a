PYTHON ?= python3
BIN := .venv/bin
# A file's tests stay on one core, since they share their fixtures.
PYTEST := $(BIN)/pytest --numprocesses=auto --maxprocesses=8 --dist=loadscope --no-loadscope-reorder

.PHONY: demo test test-all lint verify check benchmark

demo: .venv/installed
	$(BIN)/autograder demo

test: .venv/installed
	$(PYTEST) -m "not slow"

test-all: .venv/installed
	$(PYTEST)

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	nice $(BIN)/mypy

# A fixed secret, so that a failure can be repeated.
verify: .venv/installed
	AUTOGRADER_SECRET="$${AUTOGRADER_SECRET:-continuous integration}" nice $(BIN)/autograder verify

# Side by side: many tests wait for a time limit, and the other two use the cores meanwhile.
check: .venv/installed
	$(MAKE) --jobs=3 --output-sync --keep-going --no-print-directory lint verify test-all

benchmark: .venv/installed
	$(BIN)/pip install --quiet -c constraints.txt -e '.[benchmark]'
	$(BIN)/python -m benchmarks.grading

# pip would spend minutes compiling modules that never run. Python compiles the others on first
# use, but confined code cannot save what it compiles, so its libraries are done here. One of torch's
# files is for a later Python, and may fail.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile -c constraints.txt -e '.[dev]'
	$(BIN)/python -m compileall -qq -j0 .venv/lib/*/site-packages/torch .venv/lib/*/site-packages/numpy || true
	touch $@
