# `detect --engine rtl` compiles the RTL when it runs, so the sources ship beside the program.
RTL_SOURCES := $(addprefix rtl/,$(file < rtl/sources.f))
COSIM_SOURCES := $(addprefix cosim/,harness.h harness_parts.h stepper.h harness.cpp \
                                    split_harness.cpp hl_halves.sv)
RTL_SHIPPED := $(addprefix $(HOME_DIR)/,rtl/sources.f $(RTL_SOURCES) $(COSIM_SOURCES))
all: $(RTL_SHIPPED)

$(HOME_DIR)/rtl/%: rtl/%
	install -D -m 644 $< $@

$(HOME_DIR)/cosim/%: sim/engine/%
	install -D -m 644 $< $@

# Widths and generate branches change with the parameters, so lint both ends of their ranges too.
RTL_LINT := verilator --lint-only -Wall --top-module hl_detector -F rtl/sources.f
.PHONY: lint-rtl
lint-now: lint-rtl
lint-rtl:
	$(RTL_LINT)
	$(subst hl_detector,hl_halves,$(RTL_LINT)) -Wno-UNUSED sim/engine/hl_halves.sv
	$(RTL_LINT) -GEntries=1 -GWays=1 -GPolicy=1 -GAddressBits=4 -GSignatureBits=2 -GCounterBits=4 \
	    -GStackDepth=1 -GReturnBits=4 -GQueueDepth=1 -GUpdateCycles=4
	$(RTL_LINT) -GEntries=1536 -GWays=6 -GWeight=1 -GClosedOnly=1 -GPcBits=64 -GAddressBits=64 \
	    -GSignatureBits=64 -GCounterBits=64 -GStackDepth=100 -GReturnBits=64
	$(RTL_LINT) -GPolicy=2 -GWeight=1 -GCounterBits=8
	$(RTL_LINT) -GScope=1 -GCutPaths=1 -GSignatureBits=3
	$(RTL_LINT) -GHash=1 -GKeyBits=32 -GFilterEntries=1 -GFilterBits=1 -GAgeing=1
	$(RTL_LINT) -GWeight=1 -GKeyBits=9 -GFilterEntries=256 -GFilterBits=16 -GAgeing=2147483647
	$(RTL_LINT) -GDrainPeriod=1 -GFifoDepth=2 -GEntries=1 -GWays=1 -GCounterBits=4 -GKeyBits=9
	$(RTL_LINT) -GDrainPeriod=64 -GEntries=24 -GWays=3 -GHash=2 -GWeight=1 -GCounterBits=8
	$(RTL_LINT) -GRetireWidth=4
	$(RTL_LINT) -GRetireWidth=3 -GBufferDepth=5 -GQueueDepth=1 -GWeight=1 -GKeyBits=12 -GReturnBits=40
	$(RTL_LINT) -GRetireWidth=2 -GBufferDepth=1024 -GScope=1 -GCutPaths=1

include rtl/block.mk
include rtl/example/build.mk
