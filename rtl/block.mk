# The block around the core: its sources, what is generated from its registers, and its lint.
# Tools read rtl/sources.f and then rtl/block.f.
BLOCK_SOURCES := $(addprefix rtl/,$(file < rtl/block.f))
all: $(addprefix $(HOME_DIR)/,rtl/block.f $(BLOCK_SOURCES) rtl/synth/hl_block_fenced.sv \
                              $(wildcard rtl/driver/* rtl/linux/*))
$(BUILD)/lint/rtl/linux/% $(BUILD)/lint/tests/rtl/linux/%: LINT_FLAGS += -Irtl/driver

# The generated files are committed, so that rtl/ can be used as it is.
registers_as = awk -v to=$(1) -f rtl/bus/registers.awk rtl/bus/registers.txt
GENERATED := rtl/bus/hl_regs_pkg.sv rtl/driver/hl_block_regs.h docs/block.md

.PHONY: registers fresh-registers lint-registers lint-block
fresh-registers:
	@mkdir -p $(BUILD)/registers
	@$(call registers_as,sv) > $(BUILD)/registers/hl_regs_pkg.sv
	@$(call registers_as,c) > $(BUILD)/registers/hl_block_regs.h
	@$(call registers_as,md) docs/block.md > $(BUILD)/registers/block.md

registers: fresh-registers
	@for file in $(GENERATED); do cp $(BUILD)/registers/$${file##*/} $$file || exit; done

lint-now: lint-registers lint-block
lint-registers: fresh-registers
	@for file in $(GENERATED); do \
	    diff -u $$file $(BUILD)/registers/$${file##*/} || \
	        { echo "$$file differs from registers.txt; run make registers" >&2; exit 1; }; \
	done

BLOCK_LINT := verilator --lint-only -Wall -F rtl/sources.f -F rtl/block.f --top-module
# Yosys 0.23 silently reads ~N'(x) as (~N)'(x), so a cast after a unary operator needs brackets.
lint-block:
	! grep -rnE "[~!&|^-]\w+'\(" rtl sim/hardware/templates --include='*.sv*'
	$(BLOCK_LINT) hl_block_fenced rtl/synth/hl_block_fenced.sv
	$(BLOCK_LINT) hl_block -GAdapter=1 -GBus=1 -GPcBits=16 -GEntries=1 -GWays=1 -GAddressBits=4
	$(BLOCK_LINT) hl_block -GAdapter=1 -GRetireBits=4 -GPcBits=39 -GEntries=96 -GWays=3 -GWeight=1
	$(BLOCK_LINT) hl_block -GRetireWidth=4 -GPcBits=16 -GAddressBits=16
	$(BLOCK_LINT) hl_block -GRetireWidth=3 -GAdapter=1 -GRetireBits=4
	$(BLOCK_LINT) hl_block -GAdapter=2 -GKeyBits=32 -GFilterEntries=16 -GAgeing=1000 -GHash=2
	$(BLOCK_LINT) hl_block -GZcm=1 -GTrapReturn=67108875 -GPcBits=64 -GAddressBits=64 \
	    -GSignatureBits=64 -GCounterBits=64 -GReturnBits=64
	$(BLOCK_LINT) hl_block -GHotDepth=1 -GMultitasking=1 -GEntries=1 -GWays=1 -GAdapter=2
	$(BLOCK_LINT) hl_block -GHotDepth=20 -GMultitasking=1 -GRetireWidth=2 -GHash=2 -GKeyBits=20
	$(BLOCK_LINT) hl_block -GDrainPeriod=32
	$(BLOCK_LINT) hl_block -GDrainPeriod=2 -GAddressBits=64 -GSignatureBits=64 -GCounterBits=64
