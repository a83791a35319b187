LIBRARY_SOURCES += $(wildcard models/*.c models/*/*.c)

$(BUILD)/include/hotloop/model.h: models/plugin/model.h
	install -D -m 644 $< $@

all: $(BUILD)/include/hotloop/model.h
