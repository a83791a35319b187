# The block's tests share one Verilated bench, which is built with line coverage.
BLOCK_BENCH := $(BUILD)/tests/rtl/block/verilated
BLOCK_BENCH_SOURCES := $(addprefix tests/rtl/block/,bench.c masters.c processor.c)
BLOCK_BENCH_TESTS := $(basename $(wildcard tests/rtl/block/*_test.c))
BLOCK_BENCH_OBJECTS := pins.o verilated.o verilated_cov.o verilated_threads.o Vhl_bench__ALL.o

$(BLOCK_BENCH)/bench.o: $(RTL_SOURCES) $(BLOCK_SOURCES) $(addprefix tests/rtl/block/,hl_bench.sv pins.cpp pins.h)
	@mkdir -p $(@D)
	verilator --cc --exe --coverage-line --x-assign unique --x-initial unique --output-split 0 \
	    --Mdir $(@D) --top-module hl_bench -CFLAGS -I$(CURDIR) $(filter %.sv,$^) \
	    $(abspath $(filter %.cpp,$^))
	$(MAKE) --silent -C $(@D) -f Vhl_bench.mk OPT_FAST=-Og OPT_GLOBAL=-O0 $(BLOCK_BENCH_OBJECTS) > /dev/null
	$(LD) -r $(addprefix $(@D)/,$(BLOCK_BENCH_OBJECTS)) -o $@

# $(call on_bench,DIR,PROGRAMS)
define on_bench
$(addprefix $(1)/,$(2)): $(BLOCK_BENCH_SOURCES:%.c=$(1)/obj/%.o) $(BLOCK_BENCH)/bench.o
$(addprefix $(1)/,$(2)): private HL_LIBS = $(1)/libhotloop.a $(value HL_LIBS) -lstdc++
endef
$(eval $(call on_bench,$(BUILD),$(BLOCK_BENCH_TESTS) tests/rtl/block/replay))
$(eval $(call on_bench,$(BUILD)/san,$(BLOCK_BENCH_TESTS)))

$(BUILD)/tests/rtl/block/replay: $(BUILD)/obj/tests/rtl/block/replay.o \
    $(TEST_SUPPORT:%.c=$(BUILD)/obj/%.o) $(BUILD)/libhotloop.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(HL_LIBS) -lcmocka -o $@

test-programs: $(if $(filter tests/rtl/block/%,$(BATS_FILES)), \
    $(addprefix $(BUILD)/,$(BLOCK_BENCH_TESTS) tests/rtl/block/replay))
