BIN := .venv/bin
NODE_BIN := node_modules/.bin
PYTEST := $(BIN)/pytest -n 2 --dist worksteal
COMMAND := .venv/.installed-command
TOOLS := .venv/.installed
PACKAGES := node_modules/.package-lock.json

.PHONY: setup browsers nginx newest-python build release demo format protocol check test test-js test-host test-install test-engines conformance bench
setup: $(TOOLS) $(PACKAGES)

# Without the bridge, whose dependencies need a Rust compiler on Intel Macs.
$(COMMAND): pyproject.toml
	python3 -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

$(TOOLS): pyproject.toml requirements-dev.txt requirements-data.txt
	python3 -m venv .venv
	$(BIN)/pip install -q -e '.[bridge]' -r requirements-dev.txt
	touch $@ $(COMMAND)

$(PACKAGES): package-lock.json
	npm ci

browsers: $(TOOLS)
	.ci/install-chromium

nginx:
	.ci/install-nginx

newest-python: .venv/newest/bin/pywebmcp
.venv/newest/bin/pywebmcp: pyproject.toml .ci/install-python | $(TOOLS)
	.ci/install-python

build: $(COMMAND)
	$(BIN)/pywebmcp build

release: $(TOOLS)
	$(BIN)/python scripts/make_release.py release

demo: $(COMMAND)
	$(BIN)/pywebmcp demo

format: setup
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(NODE_BIN)/biome format --write

protocol: $(TOOLS)
	$(BIN)/python scripts/write_protocol_types.py

check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python scripts/write_protocol_types.py --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(NODE_BIN)/tsc
	$(NODE_BIN)/biome ci --error-on-warnings

test-js: $(PACKAGES)
	node --test --test-reporter=dot tests/js/*.test.js

# Building first keeps the first downloads out of a test's time limit.
test: test-js setup browsers nginx build
	$(PYTEST) tests/unit tests/browser

test-host: setup browsers newest-python build
	$(PYTEST) tests/build tests/bridge tests/frameworks

# Installs the release's files, and the last commit, each into a new environment.
test-install: setup browsers release
	$(PYTEST) tests/install

test-engines: setup
	.ci/install-engines
	$(BIN)/pytest tests/engines

conformance: setup browsers build
	$(PYTEST) -raP --show-capture=stdout tests/conformance tests/agents

bench: setup browsers
	$(BIN)/python scripts/make_runtime.py --brotli
	PYTHONPATH=tests:scripts $(BIN)/python benchmarks/compare.py $(BENCH)
