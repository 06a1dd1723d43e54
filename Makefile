PACKAGES := libedit-dev libcmark-dev libpng-dev libmicrohttpd-dev
SOURCES := Package.swift Plugins Sources Tests Lessons Resources
PREFIX ?= /usr/local
# Not every shell expands the ~ in PREFIX=~/.local.
TARGET := $(DESTDIR)$(if $(filter ~/%,$(PREFIX)),$(subst ~,$(HOME),$(PREFIX)),$(PREFIX))
OPLAB := .build/release/oplab

.PHONY: run build test test-packaging snapshots verify lint format install uninstall dist bench picture packages

run: build
	@$(OPLAB)

build: packages
	swift build -c release --product oplab

test: packages
	swift test $(SWIFT_FLAGS) --skip Packaging

test-packaging: packages
	@Scripts/install-packages git patchelf libicu-dev
	swift test $(SWIFT_FLAGS) --filter Packaging

snapshots: packages
	OPLAB_RECORD=1 swift test $(SWIFT_FLAGS) --filter ScreenTests

verify: packages
	swift run $(SWIFT_FLAGS) oplab verify Lessons --lang en

lint:
	swift format lint --strict --parallel --recursive $(SOURCES)

format:
	swift format --in-place --parallel --recursive $(SOURCES)

install: build
	Scripts/install $(OPLAB) "$(TARGET)"

uninstall:
	cd "$(TARGET)" && rm -f bin/oplab share/man/man1/oplab.1 \
		share/bash-completion/completions/oplab share/zsh/site-functions/_oplab

dist: build
	@Scripts/install-packages patchelf libicu-dev
	Scripts/dist $(OPLAB) dist

bench: build
	@Scripts/install-packages python3
	Scripts/bench $(OPLAB) $(BENCH_FLAGS)

picture: build
	@Scripts/install-packages chromium
	$(OPLAB) export forgotten-finish --lang en --output .build/picture.html
	chromium --headless --no-sandbox --hide-scrollbars --window-size=1280,740 --screenshot=docs/run.png \
		"file://$(CURDIR)/.build/picture.html#finding"

packages:
	@Scripts/install-packages $(PACKAGES)
