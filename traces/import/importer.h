/* What an importer is. A new one is one file and one line in the table of import.c. */
#ifndef HL_TRACES_IMPORT_IMPORTER_H
#define HL_TRACES_IMPORT_IMPORTER_H

#include "traces/import/job.h"

typedef struct hl_importer {
    const char *name;
    bool needs_elf;

    /* A binary format judges the first bytes of the input: all of it, or at least HL_MAX_LINE. */
    bool (*recognises)(const uint8_t *start, size_t size);

    /* A text format judges one line, which it may change. The first line recognised decides. */
    bool (*recognises_line)(char *line);

    /* Its messages get the file's name and the line or byte put in front. */
    hl_status (*convert)(hl_import_job *job, hl_error *err);
} hl_importer;

extern const hl_importer hl_addresses_importer, hl_bt9_importer, hl_cbp2025_importer,
    hl_champsim_importer, hl_cloudsuite_importer, hl_cva6_importer, hl_drmemtrace_importer,
    hl_ibex_importer, hl_pcseq_importer, hl_qemu_importer, hl_spike_importer, hl_text_importer;

#endif
