PYTHON ?= python3
BIN := .venv/bin

SERVICES := postgres mariadb mongodb trino

CONSOLE := src/deskhand/server/console/built/index.html

# Each tries the whole product: under kills, for leaks, with random requests, or by the manual.
TRIALS := tests/benchmarks/test_crashes.py tests/flows/test_kills.py tests/benchmarks/test_leaks.py \
	tests/server/test_openapi.py tests/examples/test_tour.py tests/docs/test_examples.py

# Many tests start a process, and each would compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: setup console test test-trials test-console test-model test-install lint demo reference lock
.PHONY: stop-services $(SERVICES)

setup: .venv/ready console

.venv/ready: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.txt uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python \
		--requirements requirements.txt --editable ".[all]"
	touch $@

console: $(CONSOLE)

$(CONSOLE): console/node_modules/.package-lock.json $(wildcard console/*.html console/*.ts) \
		$(shell find console/src -type f ! -name schema.d.ts)
	npm --prefix console run --silent build

console/node_modules/.package-lock.json: console/package-lock.json
	npm --prefix console ci --silent

# A third process fills the time in which the others wait for a server.
test: setup
	$(BIN)/pytest --numprocesses 3 --dist worksteal -m "not embedded and not console" \
		$(addprefix --ignore ,$(TRIALS))

test-trials: setup
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m "not embedded" $(TRIALS)

# Playwright keeps an event loop running in the test's thread, which other tests need for theirs.
test-console: setup
	$(BIN)/pytest --numprocesses 3 --dist worksteal tests/console -m "not embedded"

# The embedded chat model needs every core, so its tests run alone. Collecting every file takes
# ten seconds, so a test's mark must be written in its own.
test-model: setup
	$(BIN)/pytest -m embedded $(sort $(shell grep -rlF --include 'test_*.py' mark.embedded tests))

# It installs the last commit twice, each time in a new environment.
test-install: .venv/ready
	.ci/installed

# Each installs and starts a server that the tests then use. Without one, its tests are skipped.
$(SERVICES): setup
	.ci/service start $@

stop-services:
	.ci/service stop $(SERVICES)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python console/api_types.py
	npm --prefix console run --silent lint

demo: setup
	$(BIN)/python examples/tour.py .demo

reference: setup
	$(BIN)/python docs/make_reference.py

lock:
	$(BIN)/uv pip compile --quiet --universal --all-extras --group dev --python-version 3.11 \
		--no-header --no-annotate pyproject.toml --output-file requirements.txt
