PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
export OMP_NUM_THREADS ?= 1
export OPENBLAS_NUM_THREADS ?= 1

.PHONY: demo lab test lint oldest

demo: .venv/course-installed
	$(BIN)/regcourse demo

lab: .venv/course-installed
	$(BIN)/regcourse lab

test: .venv/installed
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --nbval-lax --numprocesses auto --dist loadfile --quiet

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The students' side, with every dependency at its lower bound.
oldest: .venv/installed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/oldest
	$(BIN)/uv pip install --quiet --python .venv/oldest --resolution lowest-direct --editable .
	$(BIN)/uv pip install --quiet --python .venv/oldest hypothesis openpyxl psutil pytest-xdist
	$(BIN)/uv pip install --quiet --python .venv/oldest ipython==7.34.0 # below nbgrader's bound
	PYTHONDONTWRITEBYTECODE= .venv/oldest/bin/pytest --nbval-lax --numprocesses auto \
		--dist loadfile --quiet @.ci/students-tests.txt

# A stamp is written last, so an install that was interrupted is done again.
.venv/course-installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

# The developers' tools too.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) ".[dev,cluster,site]"
	touch .venv/course-installed $@
