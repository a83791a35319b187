# Every tests/**/*_test.c is a cmocka program, run as it is and under ASan and UBSan; every *.bats
# drives build/hotloop, and every *.test.js the viewer in Chromium. ONLY=text runs the suites whose
# path holds that text.
#
# A suite that takes over five seconds says so in a comment: "Slow suite: about N s." make test-quick
# leaves those out, and the sanitizers; tests/run starts them first.
LEFT_OUT := $(if $(HOTLOOP_TEST_QUICK),$(shell grep -rlE 'Slow suite: about [0-9]+ s' tests))
only = $(foreach suite,$(filter-out $(LEFT_OUT),$(1)),$(if $(findstring $(or $(ONLY),/),$(suite)),$(suite)))
UNIT_BUILDS := $(BUILD) $(if $(HOTLOOP_TEST_QUICK),,$(BUILD)/san)
UNIT_TESTS := $(basename $(call only,$(sort $(shell find tests -name '*_test.c'))))
UNIT_PROGRAMS := $(foreach dir,$(UNIT_BUILDS),$(UNIT_TESTS:%=$(dir)/%))
BATS_FILES := $(call only,$(sort $(shell find tests -name '*.bats')))
BROWSER_TESTS := $(call only,$(sort $(shell find tests -name '*.test.js')))
TEST_SUPPORT := $(wildcard tests/support/*.c)
TEST_CFLAGS := -Wno-unused-parameter -Wno-conversion -Wno-missing-field-initializers

# $(call unit_tests,DIR,FLAGS)
define unit_tests
$(1)/obj/tests/%.o: HL_CFLAGS += $$(TEST_CFLAGS)
$(1)/tests/%_test: $(1)/obj/tests/%_test.o $$(TEST_SUPPORT:%.c=$(1)/obj/%.o) $(1)/libhotloop.a
	@mkdir -p $$(@D)
	$$(CC) $$(CFLAGS) $(2) $$(LDFLAGS) $$^ $$(HL_LIBS) -lcmocka -o $$@
endef
$(eval $(call unit_tests,$(BUILD),))
$(eval $(call unit_tests,$(BUILD)/san,$$(SANITIZE)))

# hl_locate_resource looks one folder up from a program; test programs lie deeper.
UNIT_HOMES := $(addsuffix home.stamp,$(sort $(dir $(UNIT_PROGRAMS))))
$(UNIT_HOMES):
	@mkdir -p $(@D)
	ln -sfrn $(BUILD)/lib $(@D)/lib && touch $@

$(BUILD)/tests/list_events: $(BUILD)/obj/tests/traces/interpose/list_events.o $(BUILD)/libhotloop.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(HL_LIBS) -o $@
test-programs: $(BUILD)/tests/list_events
$(BUILD)/lint/tests/traces/interpose/programs/%: LINT_FLAGS += -fopenmp $(MPI_FLAGS)

include tests/fuzz/build.mk

.PHONY: test test-quick test-full test-programs bench
test-programs: all viewer $(UNIT_PROGRAMS) $(UNIT_HOMES) \
    $(if $(call only,tests/fuzz/fuzz.bats),$(FUZZERS)) \
    $(if $(HOTLOOP_TEST_FULL),$(BUILD)/san/hotloop)

test-full: export HOTLOOP_TEST_FULL := 1
test test-full: export HOTLOOP_CACHE := $(abspath $(BUILD))/cache
test test-full: export HOTLOOP_BUILD := $(abspath $(BUILD))
test test-full:
	@scripts/install-packages $@
	@$(MAKE) --silent $(JOBS) test-programs
	@tests/run $(BUILD)/tests $(BATS_FILES) $(BROWSER_TESTS) $(UNIT_PROGRAMS)

test-quick:
	@echo "Leaving out the slow suites and the sanitizers, which make test runs."
	@$(MAKE) test HOTLOOP_TEST_QUICK=1

bench:
	@scripts/install-packages bench
	@$(MAKE) --silent $(JOBS) all
	@tests/bench/run $(BUILD) $(ONLY)

include tests/rtl/block/build.mk
