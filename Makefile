PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint verify benchmark

demo: .venv/installed
	$(BIN)/autograder demo

test: .venv/installed
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

verify: .venv/installed
	$(BIN)/autograder verify

benchmark: .venv/installed
	$(BIN)/pip install --quiet -c constraints.txt -e '.[benchmark]'
	$(BIN)/python -m benchmarks.grading

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt -e '.[dev]'
	touch $@
