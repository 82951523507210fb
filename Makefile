PYTHON ?= python3
# Any Chromium or Chrome, to draw the manual's picture of a report.
CHROMIUM ?= chromium
# Where the workbench keeps its configs, records and reports.
FOLDER ?= workbench
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo serve test quick lint wheel-check bench keys sample

demo: $(VENV)/installed
	$(BIN)/housesim run massachusetts

serve: $(VENV)/installed
	$(BIN)/housesim serve $(FOLDER)

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4

quick: $(VENV)/installed-dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 -m 'not slow'

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

wheel-check: $(VENV)/installed-dev
	bash .ci/check-wheel $(BIN)/python

bench: $(VENV)/installed
	$(INSTALL) --editable '.[bench]'
	$(BIN)/python -m benchmarks

keys: $(VENV)/installed
	$(BIN)/python docs/generate_keys.py

sample: $(VENV)/installed
	$(BIN)/housesim run massachusetts --out reports/sample --overwrite
	$(CHROMIUM) --headless --no-sandbox --hide-scrollbars --window-size=1040,710 --screenshot=docs/report.png \
		reports/sample/report.html

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("housesim needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV) || { rm -rf $(VENV); exit 1; }

$(VENV)/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing housesim into $(VENV). The first time, this takes about a minute."
	$(INSTALL) --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/installed
