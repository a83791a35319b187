# The plug-in for QEMU. It needs only the C library: QEMU's executable defines the rest. Callbacks
# have fixed parameters.
PLUGIN_FLAGS := -std=gnu11 -pthread -I. -D_GNU_SOURCE -fPIC -fvisibility=hidden \
    -ftls-model=initial-exec $(filter-out -Wpedantic,$(WARNINGS)) -Wno-unused-parameter
PLUGIN_OBJECTS := $(patsubst %.c,$(BUILD)/plugin/%.o,common/array.c \
    $(wildcard traces/recorder/qemu/*.c) $(addprefix traces/isa/,aarch64.c arm.c riscv.c))

$(BUILD)/plugin/%.o: %.c traces/recorder/qemu/build.mk
	@mkdir -p $(@D)
	$(CC) $(PLUGIN_FLAGS) -O2 -MMD -MP -c $< -o $@

$(HOME_DIR)/recorder/qemu-plugin.so: $(PLUGIN_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -shared -s -pthread $^ -o $@

$(BUILD)/lint/traces/recorder/qemu/%: LINT_FLAGS = $(PLUGIN_FLAGS)

all: $(HOME_DIR)/recorder/qemu-plugin.so
