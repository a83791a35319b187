# `handoff --example` copies this folder, so it ships beside the program, with a list of its files.
EXAMPLE_FILES := $(sort $(filter-out rtl/example/build.mk,$(shell find rtl/example -type f)))
all: $(addprefix $(HOME_DIR)/,$(EXAMPLE_FILES) rtl/example.f)

$(HOME_DIR)/rtl/example.f: $(shell find rtl/example -type d)
	@mkdir -p $(@D)
	printf '%s\n' $(EXAMPLE_FILES:rtl/%=%) > $@

# The example's hl_top exists only in a handoff, so this makes one.
.PHONY: lint-example
lint-now: lint-example
lint-example: all
	rm -rf $(BUILD)/lint/handoff && mkdir -p $(BUILD)/lint
	$(BUILD)/hotloop handoff --example --no-test --no-synth -o $(BUILD)/lint/handoff 2>/dev/null
	$(MAKE) -C $(BUILD)/lint/handoff/example lint
