BIN := .venv/bin
BANK := results/curves/t5-small.en-de
OTHER_BANKS := $(addprefix results/curves/,flan-t5-small.de-en smollm2-135m.en-de t5-base.en-de t5-small.en-fr t5-small.en-ro)
LATER_BANKS := $(addprefix results/curves/,t5-small-lora.en-de smollm2-360m.en-de smollm2-360m-matches.en-de smollm2-1.7b-matches.en-de)
PUBLISHED_BANKS := $(BANK) results/curves/flan-t5-small.de-en results/curves/dap-baseline.ko-en
EVALUATE := OMP_NUM_THREADS=1 $(BIN)/dap evaluate --curves results/folds
SCRIPT := OMP_NUM_THREADS=1 $(BIN)/python experiments
RIVALS := dap xgboost-instance xgboost-corpus exp3
ABLATIONS := dap-no-difficulty dap-no-corpus dap-no-encoder
FEWER_DOMAINS := domains-2 domains-4 domains-8 domains-16
CORPORA ?= corpora

.PHONY: install app demo test lint tables predictor refit refit-default refit-across refit-rivals refit-selection results bench picture settings

install: .venv/installed

.venv/installed: pyproject.toml
	tools/install.sh
	touch $@

.venv/installed-dev: pyproject.toml
	tools/install.sh dev
	touch $@ .venv/installed

# FOLDER holds the project.
app: FOLDER ?= project
app: .venv/installed
	$(BIN)/dap serve "$(FOLDER)"

demo: .venv/installed
	mkdir -p demo
	$(BIN)/python tools/demo_text.py > demo/python-docs.txt
	$(BIN)/dap forecast demo/python-docs.txt --pair en-de --model google-t5/t5-small --target +5 --rate 0.12 \
		--plot demo/curve.png --report demo/plan.html
	@echo "The picture is demo/curve.png, and the page demo/plan.html."

test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy dap features experiments tools
	$(BIN)/lint-imports

# These need the committed banks alone: no corpora and no models.
# The published tables, fitted again and printed. PAIRS picks some, as in PAIRS=de-en.
tables: .venv/installed
	@$(SCRIPT)/published_tables.py $(if $(PAIRS),--pairs $(PAIRS))

predictor: .venv/installed
	$(BIN)/dap train $(BANK) $(OTHER_BANKS) $(LATER_BANKS) --alone --out dap/forecasting/shipped/predictor
	$(SCRIPT)/shipped_methods.py --train

# Each line adds to results/folds/ as it goes. `refit-rivals` is needed only when a bank changes.
refit: refit-default refit-across refit-rivals refit-selection

refit-default: .venv/installed
	$(EVALUATE) $(BANK) --ranges --experiments all-domains families zero-anchor pilot pilot-families \
		observed observed-families late late-families later later-families latest latest-families \
		own-scores own-scores-families redrawn redrawn-families \
		engine-output pilot-gain rehearsal engine-output-families pilot-gain-families rehearsal-families
	$(EVALUATE) $(BANK) --experiments interpolation extrapolation $(FEWER_DOMAINS)
	$(EVALUATE) $(PUBLISHED_BANKS) --experiments published --methods default mean-curve

refit-across: .venv/installed
	$(EVALUATE) $(BANK) $(OTHER_BANKS) --experiments portable pooled pooled-2 \
		engine-output-portable pilot-gain-portable rehearsal-portable engine-portable engine-pilot-portable
	$(SCRIPT)/published_systems.py
	$(SCRIPT)/matches.py
	$(SCRIPT)/decisions.py

refit-rivals: .venv/installed
	$(EVALUATE) $(BANK) --experiments all-domains families --methods $(ABLATIONS) $(RIVALS)
	$(EVALUATE) $(BANK) --experiments interpolation extrapolation zero-anchor --methods $(RIVALS)
	$(EVALUATE) $(BANK) --experiments $(FEWER_DOMAINS) --methods dap
	$(EVALUATE) $(PUBLISHED_BANKS) --experiments published --methods $(ABLATIONS) $(RIVALS) --seeds 5

refit-selection: .venv/installed
	$(SCRIPT)/selection_tables.py

results: .venv/installed
	$(BIN)/python experiments/rmse_tables.py
	$(BIN)/python experiments/shipped_methods.py
	$(BIN)/python experiments/accuracy.py
	$(BIN)/python experiments/evidence.py
	$(BIN)/python experiments/figures.py
	$(BIN)/python experiments/cards.py
	$(BIN)/python experiments/baseline_tables.py
	$(BIN)/python experiments/quoted.py

# Run nothing else beside it. docs/speed.md says what CORPORA is.
bench: .venv/installed
	tools/install.sh bench
	$(BIN)/python experiments/bench.py $(CORPORA)
	$(BIN)/python experiments/commands.py $(CORPORA)

settings: .venv/installed
	$(BIN)/python tools/settings_reference.py > docs/settings.md

# The README's picture.
picture: demo
	cp demo/curve.png docs/demo.png

# The tests, with every library at its lower bound. TESTS picks some, as in TESTS=tests/text, and VENV is where they go.
.PHONY: test-oldest
test-oldest: VENV ?= .venv/oldest
test-oldest:
	VENV=$(VENV) OLDEST=1 tools/install.sh dev
	OMP_NUM_THREADS=1 $(VENV)/bin/pytest -q $(TESTS)
