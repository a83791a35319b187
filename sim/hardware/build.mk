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
