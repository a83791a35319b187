# Every *_fuzz.c is a libFuzzer target. They share a library of just the parsers and what those use,
# built for coverage. Anything else comes from the unit tests' sanitized library.
FUZZ := $(BUILD)/fuzz
FUZZERS := $(patsubst tests/fuzz/%_fuzz.c,$(FUZZ)/%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZED := $(filter common/% traces/format/% traces/isa/% traces/events/% traces/import/% traces/symbols/% models/config/% \
    models/policy/% models/baseline/% models/detector/% models/profile/% models/frames/% \
    models/loops/% sim/hardware/table_dump.c sim/hardware/stored_records.c \
    sim/study/study% sim/study/axis.c sim/study/setup.c sim/threads/races/% \
    traces/recorder/% traces/interpose/% sim/hardware/module_header.c \
    sim/diagnosis/rule.c sim/diagnosis/message.c $(addprefix sim/viewer/,endpoints.c endpoint.c \
    timeline/scope.c timeline/job.c),$(LIBRARY_SOURCES))

$(FUZZ)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	clang $(HL_CFLAGS) -w $(SANITIZE) -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@

$(FUZZ)/libparsers.a: $(FUZZED:%.c=$(FUZZ)/obj/%.o) tests/fuzz/build.mk
	rm -f $@ && $(AR) rcs $@ $(filter %.o,$^)

$(FUZZERS): $(FUZZ)/%: $(FUZZ)/obj/tests/fuzz/%_fuzz.o $(FUZZ)/libparsers.a $(BUILD)/san/libhotloop.a
	clang $(SANITIZE) -fsanitize=fuzzer $^ $(HL_LIBS) -o $@

# Runs each for FUZZ_SECONDS of wall-clock time, one to a core, and keeps what it learns.
FUZZ_SECONDS := 600
.PHONY: fuzz
fuzz:
	@scripts/install-packages test
	@$(MAKE) --silent $(JOBS) $(call only,$(FUZZERS:%=%.run))

$(FUZZ)/%.run: $(FUZZ)/%
	tests/fuzz/run $< $<.corpus -max_total_time=$(FUZZ_SECONDS) 2>$<.log || { tail -n 80 $<.log; exit 1; }
	@echo "$*: $$(tail -n 1 $<.log)"
