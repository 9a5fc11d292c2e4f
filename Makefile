# Needs only Python 3.11 or newer, git and make. Nothing is installed for the whole machine.

PYTHON ?= python3
UV_VERSION := 0.13.15
UV_HOME := .tools/uv-$(UV_VERSION)
OWN_UV := $(UV_HOME)/bin/uv
UV := $(or $(shell command -v uv),$(OWN_UV))
BIN := .venv/bin

# The packaging tests build and install the project with the same uv.
export PATH := $(PATH):$(CURDIR)/$(UV_HOME)/bin

.PHONY: help install demo lint test test-heavy test-full bench chaos
.NOTPARALLEL:

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-11s %s\n", $$1, $$2 }' Makefile

install: $(filter $(OWN_UV),$(UV)) ## Set up .venv, with the command in .venv/bin/expensecheck
	"$(UV)" sync --locked

demo: $(filter $(OWN_UV),$(UV)) ## Draft terms from an example letter, and check claims through a real queue
	"$(UV)" sync --locked --no-dev --inexact
	@$(BIN)/expensecheck demo

lint: install ## Check style, formatting, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: install ## Run the tests, except the heavy ones
	$(BIN)/pytest -n 2 -m "not heavy"

test-heavy: install ## Run only the heavy tests, which need Debian's packages (see .ci/run) and download a model
	$(BIN)/pytest -n 2 -m heavy

test-full: test test-heavy ## Run every test

bench: install ## Measure speed and memory against their targets
	$(BIN)/python -m evals.bench

chaos: install ## Send 10,000 claims through 30 faults and audit the results
	$(BIN)/python -m evals.chaos --claims 10000 --faults 30 --seed 0

$(OWN_UV):
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv --clear $(UV_HOME)
	$(UV_HOME)/bin/python -m pip install --quiet --disable-pip-version-check uv==$(UV_VERSION)
