/* What an importer is. A new one is one file and one line in the table of import.c. */
#ifndef HL_TRACES_IMPORT_IMPORTER_H
#define HL_TRACES_IMPORT_IMPORTER_H

#include "traces/format/writer.h"
#include "traces/import/import.h"
#include "traces/import/input.h"

typedef struct hl_conversion {
    const hl_import_request *request;
    hl_input *input;
    hl_writer *writer;
    uint64_t branches;
} hl_conversion;

typedef struct hl_importer {
    const char *name;

    /* Judges the first bytes of the input: all of it, or at least HL_MAX_LINE. */
    bool (*recognises)(const uint8_t *start, size_t size);

    /* Its messages get the file's name and the line or byte put in front. */
    hl_status (*convert)(hl_conversion *conversion, hl_error *err);
} hl_importer;

hl_status hl_conversion_add(hl_conversion *conversion, uint32_t thread, hl_branch branch,
                            hl_error *err);

extern const hl_importer hl_text_importer;

#endif
