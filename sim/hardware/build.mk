# `handoff` fills in its templates when it runs, so they ship beside the program.
HANDOFF := $(HOME_DIR)/handoff
EXCERPTS := $(addprefix $(HANDOFF)/,ports.in adapters.in registers.in driver.in)
all: $(patsubst sim/hardware/templates/%,$(HANDOFF)/%,$(wildcard sim/hardware/templates/*.in)) \
     $(HANDOFF)/LICENSE.in $(EXCERPTS)

$(HANDOFF)/%: sim/hardware/templates/%
	install -D -m 644 $< $@

$(HANDOFF)/LICENSE.in: LICENSE
	install -D -m 644 $< $@

# The datasheet includes sections of the manual, with the registers fresh from their description.
$(HANDOFF)/ports.in: SECTION := Ports
$(HANDOFF)/adapters.in: SECTION := The adapters
$(HANDOFF)/registers.in: SECTION := Registers
$(HANDOFF)/driver.in: SECTION := The driver
$(EXCERPTS): docs/block.md sim/hardware/excerpt.awk rtl/bus/registers.awk rtl/bus/registers.txt
	@mkdir -p $(@D)
	$(call registers_as,md) $< | awk -v section='$(SECTION)' -f sim/hardware/excerpt.awk > $@

# The driver walks paths with hotloop's own code, joined into one file so that a handoff stands alone.
WALK_PARTS := traces/format/branch.h traces/isa/insn.h traces/isa/riscv.h traces/isa/riscv.c \
    models/config/path_end.h $(addprefix sim/hardware/,path_follower.h path_follower.c target_walker.c)
all: $(HOME_DIR)/rtl/driver/hl_block_walk.c
$(HOME_DIR)/rtl/driver/hl_block_walk.c: $(WALK_PARTS)
	@mkdir -p $(@D)
	awk 'NR == 1 { print "/* hl_block_walk, joined from the files of hotloop that are named below. */"; \
	               print "#include \"hl_block.h\"" } \
	     FNR == 1 { print "\n/* ---- " FILENAME " */" } !/^#include "/' $^ > $@
