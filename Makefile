BIN := .venv/bin
TOOLS := .venv/.installed
PACKAGES := node_modules/.package-lock.json

.PHONY: setup check test
setup: $(TOOLS) $(PACKAGES)

$(TOOLS): pyproject.toml requirements-dev.txt
	python3 -m venv .venv
	$(BIN)/pip install -e '.[bridge]' -r requirements-dev.txt
	touch $@

$(PACKAGES): package-lock.json
	npm ci

check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: setup
	$(BIN)/pytest -n 2
