# Nothing here needs SystemC: `detect --engine systemc` and users' platforms compile the C++.
LIBRARY_SOURCES += rtl/driver/hl_block.c
SYSTEMC_PUBLIC := device.h sc_block.h sc_model.h sc_rtl.h
SYSTEMC_SHIPPED := device.h sc_block.h sc_rtl.h sc_rtl.vlt protocol.h server.cpp
all: $(SYSTEMC_PUBLIC:%=$(BUILD)/include/hotloop/%) $(SYSTEMC_SHIPPED:%=$(HOME_DIR)/systemc/%) \
     $(BUILD)/lib/libhotloop-device.a

$(SYSTEMC_PUBLIC:%=$(BUILD)/include/hotloop/%): $(BUILD)/include/hotloop/%: sim/engine/systemc/%
	install -D -m 644 $< $@

$(HOME_DIR)/systemc/%: sim/engine/systemc/%
	install -D -m 644 $< $@

# One object with all that the device needs, in which only the public names are left global.
$(BUILD)/lib/libhotloop-device.a: $(BUILD)/obj/sim/engine/systemc/device.o $(BUILD)/libhotloop.a
	@mkdir -p $(@D)
	$(CC) -r -nostdlib $^ -o $(BUILD)/obj/hotloop-device.o
	$$($(CC) -print-prog-name=objcopy) --wildcard --keep-global-symbol='hotloop_device_*' \
	    $(BUILD)/obj/hotloop-device.o
	rm -f $@ && $(AR) rcs $@ $(BUILD)/obj/hotloop-device.o

$(BUILD)/lint/docs/examples/platform/%: LINT_FLAGS += -Irtl/driver
