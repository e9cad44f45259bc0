# Every target sets up .venv for itself. Another Python: make test PYTHON=python3.13 VENV=.venv313
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
DEMO = build/demo

.PHONY: demo test test-slow bytecode lint bench clean

# Without a C++ compiler, `grade` marks the Python students, says what is missing and exits with 2.
ALLOWED = command -v $${CXX:-g++} >/dev/null || command -v clang++ >/dev/null || echo 2
OR_PYTHON_ALONE = || { [ $$? = "$$($(ALLOWED))" ] && echo "Note: only Python was graded."; }

demo: $(VENV)/.installed
	@$(BIN)/pokergrade grade fixtures/class/five_card --rubric five-card --out $(DEMO)/five-card \
		$(GRADE) $(OR_PYTHON_ALONE)
	@$(BIN)/pokergrade grade fixtures/class/three_card --rubric three-card --out $(DEMO)/three-card \
		$(GRADE) $(OR_PYTHON_ALONE)

test: bytecode
	$(BIN)/pytest -q -n auto --dist worksteal

test-slow: bytecode
	$(BIN)/pytest -q -n auto --dist worksteal -m slow

# The tests start the command hundreds of times, perhaps where Python is told to keep no bytecode.
bytecode: $(VENV)/.dev
	$(BIN)/python -m compileall -q harness

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	$(BIN)/python benchmarks/against_peers.py
	$(BIN)/python benchmarks/exhaustive.py
	$(BIN)/python benchmarks/scaling.py
	$(BIN)/python benchmarks/regrading.py
	$(BIN)/python benchmarks/fair_marks.py
	$(BIN)/python benchmarks/own_solutions.py
	$(BIN)/python benchmarks/slips_and_causes.py slips
	$(BIN)/python benchmarks/slips_and_causes.py errors
	$(BIN)/python benchmarks/false_alarms.py
	$(BIN)/python benchmarks/whole_term.py

clean:
	rm -rf build $(VENV)

$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

$(VENV)/.installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.[dev]'
	touch $@
