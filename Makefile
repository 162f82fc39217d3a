PYTHON ?= python3
BIN := .venv/bin
# A file's tests stay on one core, since they share their fixtures.
PYTEST := $(BIN)/pytest --numprocesses=auto --maxprocesses=8 --dist=loadscope --no-loadscope-reorder

.PHONY: learn demo test test-all lint verify check benchmark other-torches

# LANGUAGE and DIR count only on the command line, since a desktop may set the first.
given = $(if $(filter command line,$(origin $(1))),$($(1)))

learn:
	@$(PYTHON) learn.py $(if $(call given,DIR),"$(DIR)") $(addprefix --language=,$(call given,LANGUAGE)) \
		$(if $(call given,GPU),--gpu)

demo: .venv/installed
	$(BIN)/autograder demo --term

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

# For tests/student/test_other_torches.py: what a student's pip installs today, and the oldest of all
# that a release allows. PyPI has no small build of that torch, so it comes from conda-forge.
other-torches: .venv/installed
	$(BIN)/python -m venv .venv/torch-newest
	.venv/torch-newest/bin/pip install --quiet --no-compile --upgrade torch numpy pytest-timeout
	if command -v micromamba; then \
		micromamba create --quiet --yes --channel conda-forge --prefix "$(CURDIR)/.venv/torch-oldest" \
			python=3.10 'pytorch=2.3.*=cpu_generic*' numpy=1.24 pytest=8.0 pytest-timeout=2.3; \
	else echo "Without micromamba, the oldest torch is not tested."; fi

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
