# Every *_fuzz.c is a libFuzzer target. They share a library of just the parsers and what those use.
FUZZ := $(BUILD)/fuzz
FUZZERS := $(patsubst tests/fuzz/%_fuzz.c,$(FUZZ)/%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZED := $(filter common/% traces/format/% traces/events/% traces/import/% traces/symbols/% models/config/% \
    models/policy/% models/baseline/% models/detector/% models/profile/% sim/block/dump.c \
    sim/sweep/study% sim/sweep/axis.c sim/results/setup.c sim/races/%,$(LIBRARY_SOURCES))

$(FUZZ)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	clang $(HL_CFLAGS) -w -g $(SANITIZE) -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@

$(FUZZ)/libparsers.a: $(FUZZED:%.c=$(FUZZ)/obj/%.o)
	rm -f $@ && $(AR) rcs $@ $^

$(FUZZERS): $(FUZZ)/%: $(FUZZ)/obj/tests/fuzz/%_fuzz.o $(FUZZ)/libparsers.a $(BUILD)/libhotloop.a
	clang $(SANITIZE) -fsanitize=fuzzer $^ $(HL_LIBS) -o $@

# Runs each for FUZZ_SECONDS of wall-clock time, one after another, and keeps what it learns.
FUZZ_SECONDS := 600
.PHONY: fuzz
fuzz:
	@scripts/install-packages test
	@$(MAKE) --silent $(JOBS) $(FUZZERS)
	for fuzzer in $(FUZZERS); do tests/fuzz/run $$fuzzer $$fuzzer.corpus \
	    -max_total_time=$(FUZZ_SECONDS) || exit; done
