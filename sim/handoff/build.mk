# `handoff` fills in its templates when it runs, so they ship beside the program.
all: $(addprefix $(HOME_DIR)/handoff/,$(notdir $(wildcard sim/handoff/templates/*.in)) LICENSE.in)

$(HOME_DIR)/handoff/%: sim/handoff/templates/%
	install -D -m 644 $< $@

$(HOME_DIR)/handoff/LICENSE.in: LICENSE
	install -D -m 644 $< $@
