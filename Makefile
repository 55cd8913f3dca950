# Each target installs what it needs first, so any of them works in a fresh clone.

PYTHON ?= python3
VENV := .venv
PINS := constraints.txt
BIN := $(VENV)/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c $(PINS)

# Without bytecode, each of the runs that tests and benchmarks start would compile all the source.
unexport PYTHONDONTWRITEBYTECODE

# Installs Debian packages, as root or through sudo. It fails on a system without apt-get.
APT = $$(test "$$(id -u)" = 0 || echo sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq
apt_install = command -v apt-get >/dev/null && echo "Installing $(1) with apt-get ..." \
	&& { $(APT) update; $(APT) install -y --no-install-recommends $(1) >/dev/null; }
apt_ensure = test "$$(dpkg-query -W -f '$${db:Status-Status}\n' $(1) 2>&1 | sort -u)" = installed \
	|| { $(call apt_install,$(1)); }

.PHONY: help demo test pytest lowest quick lint bench browser programs fonts
.NOTPARALLEL:

help:
	@echo 'make demo    run the demo tasks; ARGS="--var bug=on" shows a failure'
	@echo 'make test    run every test and linter'
	@echo 'make quick   run the linters, and the tests that need no browser or download'
	@echo 'make lowest  run every test with the oldest libraries that pyproject.toml allows'
	@echo 'make bench   run the benchmarks; BENCHMARKS="speed ocr" picks some'

demo: browser
	$(BIN)/taskwalk run $(ARGS)

test: pytest lint

# Most tests wait for a browser half the time, so two cores serve three of them.
pytest: $(VENV)/.dev browser programs
	$(BIN)/pytest -n 3 $(ARGS)

# Each ">=" of pyproject.toml becomes a pin, in a virtual environment of its own.
lowest:
	@mkdir -p .cache
	@grep -oE '"[A-Za-z][^" ]*>=[0-9.]+' pyproject.toml \
		| sed -E 's/"//; s/\[.*\]//; s/>=/==/' > .cache/lowest.txt
	@$(MAKE) --no-print-directory pytest VENV=.cache/lowest PINS=.cache/lowest.txt

quick: $(VENV)/.dev
	$(BIN)/pytest -m "not slow and not browser" $(ARGS)
	@$(MAKE) --no-print-directory lint

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports

# One that misses its target doesn't stop the others. The commit is the last that had met none of
# the verdict benchmark's apps.
BENCHMARKS := startup snapshot speed footprint hover planning report workers faults replay \
	experience filters ocr verdicts-first verdicts
ROUNDS := 10
bench: $(VENV)/.dev browser programs fonts
	@missed=; for name in $(BENCHMARKS); do echo; echo "== $$name"; case $$name in \
		verdicts-first) script="verdicts.py --jobs 3 --commit 4c35bfa";; \
		verdicts) script="verdicts.py --jobs 5 --rounds $(ROUNDS)";; \
		*) script=$$name.py;; \
	esac; $(BIN)/python benchmarks/$$script || missed="$$missed $$name"; done; \
	test -z "$$missed" || { echo "These failed, or missed their target:$$missed"; exit 1; }

browser: $(VENV)/.runtime
	$(BIN)/taskwalk doctor --install

# The tests fetch some of the apps that they run against with npm, make a video with ffmpeg,
# and drive real desktop apps on a virtual display.
DESKTOP := xvfb dbus dbus-x11 at-spi2-core openbox galculator mousepad python3-gi gir1.2-gtk-3.0
programs:
	@for name in npm ffmpeg; do command -v $$name >/dev/null || { $(call apt_install,$$name); } \
		|| echo "Could not install $$name, which some tests need."; done
	@$(call apt_ensure,$(DESKTOP)) \
		|| echo "Could not install what the desktop's tests need: $(DESKTOP)"

FONTS := fonts-dejavu-core fonts-liberation
fonts:
	@$(call apt_ensure,$(FONTS)) || echo "Could not install what the OCR benchmark draws with: $(FONTS)"

# Named for pip, because a failed "python -m venv" leaves a python behind.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo "taskwalk needs Python 3.11 or later. Name one: make PYTHON=python3.12"; exit 1; }
	@# Debian ships the part of Python that makes virtual environments as a package of its own.
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { \
		package=$$($(PYTHON) -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])'); \
		$(call apt_install,$$package); } \
		|| { echo "$(PYTHON) can't make a virtual environment. Install $$package."; exit 1; }
	@echo "Making a virtual environment in $(VENV) ..."
	@$(PYTHON) -m venv $(VENV)

$(VENV)/.runtime: pyproject.toml $(PINS) | $(BIN)/pip
	@echo "Installing taskwalk into $(VENV) ..."
	@$(PIP_INSTALL) -e .
	@touch $@

$(VENV)/.dev: pyproject.toml $(PINS) | $(BIN)/pip
	@echo "Installing taskwalk and its development tools into $(VENV) ..."
	@$(PIP_INSTALL) -e ".[dev]"
	@touch $(VENV)/.runtime $@
