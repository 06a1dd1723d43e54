# This keeps to make 3.81, which is what a Mac has.
PACKAGES := libedit-dev libcmark-dev libpng-dev libmicrohttpd-dev libqrencode-dev libjs-codemirror bubblewrap
DIST_PACKAGES := patchelf libicu-dev libc++1
SOURCES := Package.swift Plugins Sources Tests Lessons Resources
SHELL_SCRIPTS := $(addprefix Scripts/,build-step collect-licences container launcher prepare-parser swift-packages \
	test-platforms toolchain-folder)
PREFIX ?= /usr/local
# Not every shell expands the ~ in PREFIX=~/.local.
TARGET := $(DESTDIR)$(if $(filter ~/%,$(PREFIX)),$(subst ~,$(HOME),$(PREFIX)),$(PREFIX))
USE_CONTAINER := $(if $(filter Linux,$(shell uname -s)),no,yes)
LINUX_TARGETS := test-all test-platforms recordings snapshots verify lint lint-pages format dist bench picture packages
MODULE_CACHE := $(CURDIR)/.build/modules
export OPLAB_PARSER := $(CURDIR)/.build/parser
# Debug information takes a third of a build's time. For a debugger, use swift build itself. The other flags skip the
# compiler's checks of its own work, and choose the quicker linker.
FRONTEND := -Xswiftc -Xfrontend -Xswiftc
FLAGS = -debug-info-format none $(FRONTEND) -disable-llvm-verify $(FRONTEND) -sil-verify-none -Xswiftc -use-ld=lld \
	-Xswiftc -module-cache-path -Xswiftc "$(MODULE_CACHE)" $(SWIFT_FLAGS)

.PHONY: run build optimized test install uninstall $(LINUX_TARGETS)

run: build
	@$(OPLAB)

install: optimized
	Scripts/install $(OPTIMIZED) "$(TARGET)"

uninstall:
	cd "$(TARGET)" && rm -f bin/oplab share/man/man1/oplab.1 \
		share/bash-completion/completions/oplab share/zsh/site-functions/_oplab

ifeq ($(USE_CONTAINER),yes)

OPLAB := Scripts/launcher
OPTIMIZED := $(OPLAB)

build optimized:
	@Scripts/container

test:
	@Scripts/container make test SWIFT_FLAGS="$(SWIFT_FLAGS)" FILTER="$(FILTER)"

$(LINUX_TARGETS):
	@echo "make $@ needs Linux. Open this folder in its dev container, and run it there." >&2; exit 1

else

OPLAB := .build/release/oplab
OPTIMIZED := .build/optimized/release/oplab
# With one job to spare, a module that many others wait for is not kept waiting for a processor.
JOBS := $(shell echo $$(($$(nproc) + 1)))
# These compile each module on its own and in one job. The last lets optimized and plain modules share the C headers
# that the compiler has prepared.
QUICK_FLAGS := $(addprefix -Xswiftc ,-disable-cmo -no-emit-module-separately-wmo -Xcc -Os)
# These passes of the optimizer are for tight loops, of which oplab has few.
QUICK_FLAGS += $(addprefix -Xswiftc ,-Xllvm -sil-disable-pass=arc-sequence-opts,loop-invariant-code-motion,bcopts)
# Each batch of files reads its whole module again, and nothing here uses an index of the toolchain's modules.
DEBUG_FLAGS := $(addprefix -Xswiftc ,-driver-batch-count $(shell nproc) -index-ignore-system-modules)
TEST_FLAGS = $(FLAGS) $(DEBUG_FLAGS) $(if $(FILTER),--filter '$(FILTER)') $(if $(SKIP),--skip '$(SKIP)')

build: packages
	swift build $(FLAGS) $(QUICK_FLAGS) --jobs $(JOBS) -c release --product oplab

optimized: packages
	OPLAB_OPTIMIZE=all swift build $(FLAGS) --scratch-path .build/optimized -c release --product oplab

test: packages
	swift test $(TEST_FLAGS) --jobs $(JOBS) --skip Packaging

test-all: build
	@Scripts/install-packages git chromium chromium-driver openssl $(DIST_PACKAGES)
	OPLAB_TESTS=all OPLAB_BINARY="$(CURDIR)/$(OPLAB)" swift test $(TEST_FLAGS)

test-platforms: dist
	@Scripts/install-packages podman mmdebstrap tmux curl
	Scripts/test-platforms "dist/oplab-$$($(OPTIMIZED) --version | cut -d ' ' -f 2)-linux-$$(uname -m).tar.gz"

recordings: packages
	rm -f Tests/Recordings/*.jsonl
	OPLAB_RECORD=1 swift test $(FLAGS) $(DEBUG_FLAGS) --filter 'CauseTests|FindingTests|PictureTests|RepairTests|TaskTests|tasksThatFill|VerdictTests|ViewTests'

snapshots: packages
	OPLAB_RECORD=1 swift test $(FLAGS) $(DEBUG_FLAGS) --filter ScreenTests

verify: build
	$(OPLAB) verify Lessons --lang en

lint:
	@Scripts/install-packages shellcheck
	swift format lint --strict --parallel --recursive $(SOURCES)
	shellcheck $(SHELL_SCRIPTS)

lint-pages:
	eslint --max-warnings 0 Resources/page
	tsc --checkJs --allowJs --noEmit --strict --target es2023 --module es2022 Resources/page/*.js

format:
	swift format --in-place --parallel --recursive $(SOURCES)

dist: optimized
	@Scripts/install-packages $(DIST_PACKAGES)
	Scripts/dist $(OPTIMIZED) dist

bench: build
	@Scripts/install-packages python3
	Scripts/bench $(OPLAB) $(BENCH_FLAGS)

picture: build
	$(OPLAB) export forgotten-finish --lang en --output docs/queue.svg

packages:
	@swift=$$(Scripts/swift-packages) && Scripts/install-packages $$swift $(PACKAGES)
	@Scripts/prepare-parser "$(OPLAB_PARSER)" "$(MODULE_CACHE)"

endif
