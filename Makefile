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

# A minute's worth of the students' side, on the oldest Python and libraries that are allowed.
OLDEST_TESTS := source/05-f-tests tests/apa tests/checking/test_judging.py \
	tests/datasets/test_reading_other.py tests/formulas/test_against_r.py \
	tests/promises/test_samples.py
oldest: .venv/installed
	$(BIN)/uv venv --quiet --clear --python 3.11 .venv/oldest
	$(BIN)/uv pip install --quiet --python .venv/oldest --resolution lowest-direct --editable .
	@# nbgrader asks for a newer IPython than students need.
	$(BIN)/uv pip install --quiet --python .venv/oldest hypothesis openpyxl ipython==7.34.0
	PYTHONDONTWRITEBYTECODE= .venv/oldest/bin/pytest --nbval-lax --quiet --disable-warnings $(OLDEST_TESTS)

# A stamp is written last, so an install that was interrupted is done again.
.venv/course-installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

# The developers' tools too. uv installs them in a third of pip's time.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --quiet --python .venv --compile-bytecode --constraint constraints.txt \
		--editable ".[dev,cluster,site]"
	touch .venv/course-installed $@
