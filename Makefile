PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
EXAMPLE := resources/examples/drop_test.csv "acceleration ~ spline(time, knots=[10, 15, 20, 26, 32, 42])"

.PHONY: run test lint bench bundle wheel screenshots system-libraries

run: .venv/.program
	@if [ "$$(uname)" = Linux ] && [ -z "$$DISPLAY$$WAYLAND_DISPLAY" ]; then \
		echo "There is no display, so the example is fitted by the command instead of in the window."; \
		$(BIN)/curvefit fit $(EXAMPLE); \
	else \
		sh scripts/system_libraries.sh && $(BIN)/curvefit-gui $(EXAMPLE); \
	fi

test: .venv/.test system-libraries
	QT_QPA_PLATFORM=offscreen $(BIN)/python -m pytest -q -n auto --maxprocesses 4

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench system-libraries
	$(BIN)/python -m benchmarks $(ONLY)

wheel: system-libraries | $(BIN)/pip
	$(BIN)/python packaging/check_wheel.py

bundle: system-libraries | $(BIN)/pip
	@[ "$$(uname)" != Linux ] || command -v objdump >/dev/null || sh scripts/system_libraries.sh binutils
	$(BIN)/python packaging/build_bundle.py

screenshots: .venv/.test system-libraries
	$(BIN)/python -m scripts.make_screenshots

system-libraries:
	@sh scripts/system_libraries.sh

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("CurveFit needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh scripts/system_libraries.sh python3-venv
	$(PYTHON) -m venv .venv

.venv/.program: pyproject.toml setup.py constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	@touch $@

.venv/.test .venv/.bench: .venv/.%: pyproject.toml setup.py constraints.txt | $(BIN)/pip
	$(PIP) --editable '.[$*]'
	@touch $@ .venv/.program
