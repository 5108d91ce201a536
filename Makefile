# Needs only Python 3.14 or newer. Whatever is installed goes into .venv.

VENV ?= .venv
BIN := $(VENV)/bin
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 14))
# .python-version names the newest Python for which every dependency has a wheel.
PYTHON ?= $(shell for python in python$$(cat .python-version) python3 python3.15 python; do \
	$$python -c '$(NEW_ENOUGH)' 2>/dev/null && echo $$python && break; done)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
LAYOUT := .cache/layout
# For checks that load Django's settings, which would otherwise make the user's data folder.
SCRATCH := KNOWZONES_DATA_DIR=.cache/data
PIN := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.14 \
	--no-header --no-annotate

.PHONY: run test lint requirements check-requirements

# make run ARGS="--demo --port 8080"
run: $(VENV)/installed
	$(BIN)/knowzones serve $(ARGS)

# make test ARGS="tests/jobs -x"
test: $(VENV)/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -raR $(ARGS)

# mypy and import-linter read the package as the wheel lays it out.
lint: $(VENV)/installed-dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	rm -rf $(LAYOUT) && mkdir -p $(LAYOUT)/knowzones
	ln -s "$(CURDIR)"/src/knowzones/* "$(CURDIR)/apps" "$(CURDIR)/config" $(LAYOUT)/knowzones/
	$(SCRATCH) PYTHONPATH=$(LAYOUT) $(BIN)/mypy
	PYTHONPATH=$(LAYOUT) $(BIN)/lint-imports
	$(SCRATCH) $(BIN)/knowzones manage makemigrations --check --dry-run

# Pins that still fit pyproject.toml are kept. ARGS=--upgrade moves them all to the newest.
requirements: | $(BIN)/uv
	$(call pin_into,.,$(ARGS))

check-requirements: | $(BIN)/uv
	mkdir -p .cache/pins && cp requirements.txt requirements-dev.txt .cache/pins/
	$(call pin_into,.cache/pins)
	diff requirements.txt .cache/pins/ && diff requirements-dev.txt .cache/pins/ \
		|| { echo "The pins disagree with pyproject.toml: run make requirements."; exit 1; }

define pin_into
$(PIN) $(2) --output-file $(1)/requirements.txt
$(PIN) $(2) --extra dev --constraint $(1)/requirements.txt --output-file $(1)/requirements-dev.txt
endef

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "KnowZones needs Python 3.14 or newer on PATH."; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(BIN)/uv: | $(BIN)/pip
	$(INSTALL) $$(grep '^uv==' requirements-dev.txt)

$(VENV)/installed: requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing into $(VENV). The first time takes a minute or two."
	$(INSTALL) --requirement requirements.txt
	$(INSTALL) --no-deps --editable .
	touch $@

$(VENV)/installed-dev: requirements-dev.txt $(VENV)/installed
	$(INSTALL) --requirement requirements-dev.txt
	touch $@
