# Needs make and Python 3.11 or later. Everything else is installed on first use.
#
#   make run ARGS="--port 9000"    make test ARGS="-k worlds"    make bench TOPIC=kernel

VENV ?= .venv
BIN := $(VENV)/bin
RECENT := import sys; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$name -c '$(RECENT)' 2>/dev/null && echo $$name && break; done)
INSTALL := $(BIN)/python tools/install.py
# For the tests' many processes. As for pip, it is no fault that a package holds files that do not compile.
COMPILE_INSTALLED := $(BIN)/python -W ignore -m compileall -qq -j 0 $(VENV)/lib || true
PROVIDE_REDIS := $(BIN)/python -m upperhand.cli.launcher.redis_binary >/dev/null
# The linter sees all three folders of the package only once that is imported.
LINT_IMPORTS := $(BIN)/python -c 'import upperhand, importlinter.cli as cli; cli.lint_imports_command()'
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

# One more than there are cores, since many tests wait for a server. Past 8, starting them costs more than it saves.
PROCESSES ?= $$($(BIN)/python -c 'from upperhand.jobs.local import usable_cores; print(min(usable_cores() + 1, 8))')
PYTEST = $(BIN)/pytest --numprocesses $(PROCESSES) --dist loadfile --no-loadscope-reorder

.PHONY: run test lint compiled test-clients soak bench lock openapi redis

# Few of the modules installed are ever imported, so each is compiled then, and that has to be kept.
run: export PYTHONDONTWRITEBYTECODE :=
run: $(VENV)/.run
	@test -n "$$UPPERHAND_REDIS_URL" || $(PROVIDE_REDIS)
	@exec $(BIN)/upperhand serve $(ARGS)

test: redis
	@$(MAKE) --no-print-directory --jobs 2 lint compiled
	$(PYTEST) $(ARGS)

# Once, here: otherwise each process of the tests compiles the kernel, and the source too where Python keeps no bytecode.
compiled: $(VENV)/.dev
	@$(BIN)/python -m compileall -q schemas service workers tests/support
	@$(BIN)/python -c 'from upperhand.kernel import engine; from upperhand.kernel.compiler import builds; [*map(engine.load, builds.EVERY_BUILD)]'

lint: $(VENV)/.dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(LINT_IMPORTS)

test-clients: redis compiled $(VENV)/.clients $(VENV)/.generator
	tests/clients/setup.sh
	$(PYTEST) tests/clients $(ARGS)

soak: redis
	$(BIN)/pytest -m soak --timeout 1800 $(ARGS)

bench: redis
	$(BIN)/python -m benchmarks $(TOPIC) $(ARGS)

openapi: $(VENV)/.run
	$(BIN)/python -m upperhand.api.openapi > $(VENV)/openapi.json
	mv $(VENV)/openapi.json schemas/openapi.json

# Keeps the versions that are pinned already; ARGS=--upgrade moves them on.
lock: | $(BIN)/python
	$(INSTALL) uv
	$(COMPILE) pyproject.toml --all-extras --output-file requirements-dev.lock $(ARGS)
	$(COMPILE) pyproject.toml --constraint requirements-dev.lock --output-file requirements.lock
	echo openapi-python-client | $(COMPILE) - --output-file tests/clients/generator.lock $(ARGS)

redis: $(VENV)/.dev
	@$(PROVIDE_REDIS)

$(BIN)/python:
	@test -n "$(PYTHON)" || { echo "Python 3.11 or later is needed. Install it, or name it: make PYTHON=/path/to/python3"; exit 1; }
	$(PYTHON) -m venv --without-pip $(VENV) || { rm -f $@; exit 1; }

$(VENV)/.run: requirements.lock pyproject.toml | $(BIN)/python
	@echo "Installing Upperhand and its dependencies into $(VENV)."
	@$(INSTALL) --no-deps --no-compile --requirement requirements.lock --editable .
	@touch $@

$(VENV)/.dev: requirements-dev.lock $(VENV)/.run
	@echo "Installing the development tools into $(VENV)."
	@$(INSTALL) --no-compile --constraint requirements-dev.lock --editable '.[dev]'
	@$(COMPILE_INSTALLED)
	@touch $@

$(VENV)/.clients: $(VENV)/.dev
	@echo "Installing the browser driver into $(VENV)."
	@$(INSTALL) --compile --constraint requirements-dev.lock --editable '.[clients]'
	@touch $@

# openapi-python-client has an environment of its own, because it needs an older httpx.
$(VENV)/.generator: tests/clients/generator.lock | $(BIN)/python
	@echo "Installing openapi-python-client into $(VENV)/generator."
	@$(BIN)/python -m venv --without-pip $(VENV)/generator
	@$(VENV)/generator/bin/python tools/install.py --requirement $<
	@touch $@
