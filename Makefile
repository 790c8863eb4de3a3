PYTHON ?= python3
NOTEBOOKS ?= $(wildcard book/*.ipynb book/*/*.ipynb)
PORT ?= 8000
BIN := .venv/bin
ENVIRONMENT := .venv/.installed
# Dozens of processes import the library, and each would compile it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: book serve test audit lab outputs lint

# Fetch the browser's Python once, run the notebooks whose code or library has changed, and build the site in
# _build/html. Any warning fails.
# With --all every page is read again, so that no warning of an earlier build is forgotten.
book: $(ENVIRONMENT)
	$(BIN)/python -m prml_core.site.runtime_downloads
	$(BIN)/jupyter-book build . --all --warningiserror --nitpick --keep-going

# After `make book`: serve the site on this machine. Its boxes mark nothing from a file:// address.
serve: $(ENVIRONMENT)
	$(BIN)/python -u -m http.server --bind 127.0.0.1 --directory _build/html $(PORT)

# Run the tests, then run every notebook and compare its outputs with the stored ones.
test: $(ENVIRONMENT)
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist loadscope --no-loadscope-reorder \
		--nbval --nbval-current-env tests $(NOTEBOOKS)

# After `make book`: check every page's accessibility and printed form, the search, and every box in a browser.
audit: $(ENVIRONMENT)
	$(BIN)/pytest --numprocesses auto tests/browser/whole_site.py tests/browser/whole_site_online.py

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

$(ENVIRONMENT): requirements.txt pyproject.toml
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --requirement requirements.txt
	touch $@
