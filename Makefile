PYTHON ?= python3
VENV ?= .venv
DATA ?= ../shared/data
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet

.PHONY: serve test lint wheel bench weights bundle requirements

serve: $(VENV)/serving  ## Serve the bundled forecasts. ARGS="--port 8080" passes options on.
	$(BIN)/tipoff serve $(ARGS)

test: $(VENV)/developing
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder --durations 10 $(ARGS)

lint: $(VENV)/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: $(VENV)/developing  ## Build the wheel, install it outside the checkout and use it there.
	$(BIN)/python -m tests.check_wheel --train

bench: $(VENV)/developing  ## ARGS="site pool" times only those areas.
	$(BIN)/python -m benchmarks $(ARGS)

$(VENV)/serving: requirements.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(INSTALL) -r requirements.txt
	$(INSTALL) --no-deps --editable .
	touch $@

$(VENV)/developing: $(VENV)/serving requirements-train.txt requirements-dev.txt
	$(INSTALL) -r requirements-train.txt -r requirements-dev.txt
	touch $@

COMPILE := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make requirements"

requirements:  ## Pin the dependencies again. Needs uv.
	$(COMPILE) --extra train --extra dev -o requirements-dev.txt
	$(COMPILE) --extra train --constraint requirements-dev.txt -o requirements-train.txt
	$(COMPILE) --constraint requirements-dev.txt -o requirements.txt

BUILT := build/bundle
TIPOFF := $(BIN)/tipoff --home $(BUILT)
MEN := --league mbb --seasons 2016-2026

weights: $(VENV)/developing  ## Train the bundled point-spread networks again, on the store that `bundle` made.
	$(BIN)/python -m tipoff.model.bundle $(BUILT)

bundle: $(VENV)/developing  ## Rebuild the bundled forecasts from the development data.
	rm -rf $(BUILT)
	for league in mbb wbb nba; do $(TIPOFF) scrape --league $$league --mirror $(DATA)/releases || exit; done
	mkdir $(BUILT)/fields  # Kaggle's seeds without its results, so that the record is the default source's
	cp $(DATA)/kaggle/?Team*.csv $(DATA)/kaggle/?Seasons.csv $(DATA)/kaggle/*Seeds.csv $(BUILT)/fields
	$(TIPOFF) import $(BUILT)/fields
	for league in mbb wbb; do \
		$(TIPOFF) backtest --league $$league --seasons 2016-2025 --tournament --save \
			--against $(DATA)/reference/$${league}_tournament.csv || exit; \
	done
	$(TIPOFF) backtest $(MEN) --lines $(DATA)/lines/mbb_lines.csv --against $(DATA)/reference/mbb_margins.csv --save
	$(TIPOFF) backtest --league wbb --seasons 2016-2026 --save
	$(TIPOFF) backtest --league nba --seasons 2016-2025 --lines $(DATA)/lines/nba_lines.csv --save
	for league in mbb wbb; do $(TIPOFF) publish --league $$league --as-of 2026-03-15 || exit; done
	$(TIPOFF) publish --league nba --as-of 2026-04-12
	$(TIPOFF) import $(DATA)/lines/nba_lines.csv --league nba
	$(TIPOFF) live --train 2016-2018
	rm -r $(BUILT)/store/nba/lines  # the lines are not Tipoff's to ship, so the bundled charts go without them
	$(TIPOFF) live --publish
	$(TIPOFF) soccer import $(DATA)/soccer/oddsportal_matches.csv.gz
	$(TIPOFF) soccer backtest --from 2022-01-01 --to 2022-12-31 --publish
	cp $(BUILT)/forecasts/*.json.gz tipoff/forecast/bundled/
