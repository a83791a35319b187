# The targets that install what they lack. They build in a second make, which sees what is new.
JOBS := $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: demo lint lint-now
demo:
	@scripts/install-packages demo
	@$(MAKE) --silent $(JOBS) all viewer
	@scripts/demo $(BUILD)

lint:
	@scripts/install-packages lint
	@$(MAKE) --silent $(JOBS) lint-now
	@echo "lint is clean"

# The suites that drive Valgrind, QEMU, Verilator or Yosys, on a second build that uses their newest
# releases. The tools lie in the cache, where the Makefile does not take *.d for dependencies.
CURRENT := $(BUILD)/current
WITH_CURRENT := scripts/with-current-tools $(BUILD)/cache/current-tools
CURRENT_SUITES := $(call only,$(sort $(wildcard tests/traces/recorder/*.bats tests/rtl/*.bats \
    tests/rtl/block/*.bats) $(patsubst %,tests/sim/%.bats,cli/detect cli/handoff cli/synth \
    threads/races/running threads/races/ordering engine/systemc/systemc hardware/wave/wave)))

.PHONY: test-current
test-current: export HOTLOOP_BUILD := $(abspath $(CURRENT))
test-current: export HOTLOOP_CACHE := $(abspath $(CURRENT))/cache
test-current:
	@$(WITH_CURRENT) sh -c 'valgrind --version && verilator --version && yosys -V'
	@scripts/install-packages test
	@$(WITH_CURRENT) $(MAKE) --silent $(JOBS) BUILD=$(CURRENT) test-programs \
	    UNIT_PROGRAMS= FUZZERS= BATS_FILES='$(CURRENT_SUITES)'
	@$(WITH_CURRENT) tests/run $(CURRENT)/tests $(CURRENT_SUITES)

FOLDERS := common traces models rtl sim tests docs
C_FILES := $(sort $(shell find $(FOLDERS) -name '*.[ch]' -o -name '*.cpp'))
SHELL_FILES := .ci/run $(sort $(shell find scripts packaging $(FOLDERS) -type f \
    \( -name '*.sh' -o -name '*.bash' -o -name '*.bats' -o -perm -u+x \)))

# Other folders add their own linters to lint-now. A stamp per file makes a second run quick.
lint-now: lint-format lint-shell lint-includes lint-headers lint-docs \
    $(patsubst %,$(BUILD)/lint/%.ok,$(filter %.c,$(C_FILES)))

.PHONY: lint-format lint-shell lint-includes lint-headers lint-docs
lint-format:
	clang-format --dry-run --Werror $(C_FILES)

lint-shell:
	shellcheck --external-sources --source-path=SCRIPTDIR $(SHELL_FILES)

lint-includes:
	scripts/check-includes

# All headers in one unit, so that no name can mean two things. The Valgrind tool has a C library
# of its own, and the headers for Verilator and SystemC are C++. That misses a struct which a C
# file defines, so the tags are compared too.
HEADERS_APART := traces/recorder/tool/% sim/engine/systemc/sc_% sim/engine/stepper.h \
    sim/engine/harness_parts.h sim/hardware/wave/fst_reader.h rtl/example/%
HEADERS := $(filter-out tests/% docs/% $(HEADERS_APART),$(filter %.h,$(C_FILES)))
lint-headers:
	printf '#include "%s"\n' $(HEADERS) | \
	    $(CC) $(LINT_FLAGS) $(MPI_FLAGS) -Werror -Wredundant-decls -fsyntax-only -x c -
	! grep -hoE '(struct|enum) hl_\w+ \{' $(filter-out tests/% docs/%,$(C_FILES)) | \
	    cut -d' ' -f2 | sort | uniq -d | sed 's/$$/ is defined twice/' | grep .

lint-docs:
	scripts/check-docs

# How far the static analyser follows each function. Its own 225,000 takes several times as long.
ANALYSER_NODES := 20000
LINT_FLAGS = $(HL_CFLAGS) -I$(BUILD)/include
$(BUILD)/lint/traces/recorder/tool/%: LINT_FLAGS = $(call tool_flags,$(firstword $(TOOL_ARCHES)))
$(BUILD)/lint/traces/workloads/threads/%: LINT_FLAGS += -fopenmp \
    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags mpi-c))
$(BUILD)/lint/tests/sim/threads/races/programs/% $(BUILD)/lint/tests/sim/cli/programs/idlers.c.ok: LINT_FLAGS += -fopenmp
$(BUILD)/lint/docs/examples/walkthrough/%: LINT_FLAGS += -Irtl/driver
$(BUILD)/lint/rtl/example/% $(BUILD)/lint/tests/rtl/example/machine.c.ok: LINT_FLAGS += -ffreestanding \
    -Irtl/driver -Irtl/example/firmware -Irtl/example/firmware/libc
$(BUILD)/lint/tests/%: LINT_FLAGS += $(TEST_CFLAGS)
$(BUILD)/lint/%.c.ok: %.c .clang-tidy $(addprefix $(BUILD)/include/hotloop/,marks.h model.h device.h)
	@mkdir -p $(@D)
	$(CC) $(LINT_FLAGS) -O2 -Werror -MMD -MP -MF $(@:.ok=.d) -MT $@ -S $< -o /dev/null
	clang-tidy --quiet $< -- $(LINT_FLAGS) -Xclang -analyzer-config \
	    -Xclang max-nodes=$(ANALYSER_NODES) >$@ 2>&1 || { grep -v 'generated\.$$' $@; exit 1; }
