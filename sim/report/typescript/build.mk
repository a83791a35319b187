# The results' TypeScript types, from a program that links every table of fields in the library.
LIBRARY_SOURCES := $(filter-out sim/report/typescript/%,$(LIBRARY_SOURCES))
RESULT_TYPES := $(BUILD)/typescript/results.ts

$(BUILD)/typescript/generate: $(BUILD)/obj/sim/report/typescript/main.o $(BUILD)/libhotloop.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -s -Wl,--whole-archive $^ -Wl,--no-whole-archive $(HL_LIBS) -o $@

$(RESULT_TYPES): $(BUILD)/typescript/generate
	$< >$@

viewer lint-viewer: $(RESULT_TYPES)
