# Stored results are keyed by a hash of the C that reads a trace, profiles it, runs a detector and
# scores it. The folders are prerequisites too, so that deleting a file changes the hash.
RESULT_FOLDERS := traces/format/ $(wildcard models/*/) sim/engine/ sim/engine/systemc/ rtl/driver/
RESULT_SOURCES := $(sort common/index.h $(wildcard $(RESULT_FOLDERS:%=%*.[ch])))
LIBRARY_SOURCES += $(BUILD)/results_version.c

$(BUILD)/results_version.c: $(RESULT_SOURCES) $(RESULT_FOLDERS) Makefile sim/engine/build.mk
	@mkdir -p $(@D)
	@printf '#include "sim/engine/results_version.h"\nconst char hl_results_version[] = "%s+%.12s";\n' \
	    $(VERSION) "$$(cat $(RESULT_SOURCES) | sha256sum)" >$@
