BIN := .venv/bin
BANK := results/curves/t5-small.en-de
CORPORA ?= corpora

.PHONY: install demo test lint predictor refit results bench picture

install: .venv/installed

.venv/installed: pyproject.toml
	tools/install.sh
	touch $@

.venv/installed-dev: pyproject.toml
	tools/install.sh dev
	touch $@ .venv/installed

demo: .venv/installed
	mkdir -p demo
	$(BIN)/python tools/demo_text.py > demo/python-reference.txt
	$(BIN)/dap forecast demo/python-reference.txt --pair en-de --rate 0.12 --budget 1500 \
		--plot demo/curve.png --report demo/plan.html
	@echo "The picture is demo/curve.png, and the page demo/plan.html."

test: .venv/installed-dev
	$(BIN)/pytest -q

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy dap features experiments tools
	$(BIN)/lint-imports

# These three need the committed banks alone: no corpora and no models.
predictor: .venv/installed
	$(BIN)/dap train $(BANK) --out dap/predictors/shipped/t5-small.en-de
	$(BIN)/python experiments/portable.py

refit: .venv/installed
	OMP_NUM_THREADS=1 $(BIN)/python experiments/refit.py

results: .venv/installed
	$(BIN)/python experiments/tables.py
	$(BIN)/python experiments/targets.py
	$(BIN)/python experiments/figures.py
	$(BIN)/python experiments/cards.py
	$(BIN)/python experiments/baseline_tables.py

# Run nothing else beside it. docs/speed.md says what CORPORA and PLAIN are.
bench: .venv/installed
	tools/install.sh bench
	$(BIN)/python experiments/bench_forecast.py $(CORPORA)
	$(BIN)/python experiments/bench_translation.py $(CORPORA)
	$(if $(PLAIN),$(BIN)/python experiments/bench_anchor.py $(CORPORA) $(PLAIN),@echo "Give PLAIN=SCRIPT to time anchors too.")

# The README's picture.
picture: demo
	cp demo/curve.png docs/demo.png
