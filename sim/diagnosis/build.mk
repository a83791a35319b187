# The rules are read when `diagnose` runs, so they ship beside the program.
all: $(patsubst sim/diagnosis/%,$(HOME_DIR)/%,$(wildcard sim/diagnosis/rules/*.ini))

$(HOME_DIR)/rules/%.ini: sim/diagnosis/rules/%.ini
	install -D -m 644 $< $@
