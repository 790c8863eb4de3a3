PYTHON ?= python3
NOTEBOOKS ?= $(wildcard book/*.ipynb book/*/*.ipynb)
BIN := .venv/bin
ENVIRONMENT := .venv/.installed

.PHONY: book test audit lab outputs lint

# Run the notebooks whose code or library has changed, and build the site in _build/html. Any warning fails.
# With --all every page is read again, so that no warning of an earlier build is forgotten.
book: $(ENVIRONMENT)
	$(BIN)/jupyter-book build . --all --warningiserror --nitpick --keep-going

# Run the tests, then run every notebook and compare its outputs with the stored ones.
test: $(ENVIRONMENT)
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist loadscope --nbval --nbval-current-env tests $(NOTEBOOKS)

# After `make book`: check every page's accessibility and printed form, and the search.
audit: $(ENVIRONMENT)
	$(BIN)/pytest --numprocesses auto tests/browser/whole_site.py

lab: $(ENVIRONMENT)
	$(BIN)/jupyter lab --notebook-dir=. book/welcome.ipynb

# Refresh the stored outputs. For one notebook: make outputs NOTEBOOKS=book/hmm/em.ipynb
outputs: $(ENVIRONMENT)
	$(BIN)/python -m prml_core.site.outputs $(NOTEBOOKS)

lint: $(ENVIRONMENT)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(ENVIRONMENT): requirements.txt
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --requirement requirements.txt
	touch $@
