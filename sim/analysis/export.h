/* Writes traces in other tools' formats. A new one is one file and one line in export.c. */
#ifndef HL_SIM_ANALYSIS_EXPORT_H
#define HL_SIM_ANALYSIS_EXPORT_H

#include <stdio.h>

#include "traces/format/reader.h"
#include "traces/symbols/symbols.h"

/* What an export reads and where it writes. Whoever owns the stream checks it for errors. */
typedef struct hl_export_job {
    const hl_reader *reader;
    const hl_window *window;
    hl_symbols *symbols;
    FILE *stream;
} hl_export_job;

/* The caller gives `add` each of the reader's batches, and calls `free` whatever happens. */
typedef struct hl_exporter {
    const char *name;
    hl_status (*create)(void **state, const hl_export_job *job, hl_error *err);
    hl_status (*add)(void *state, const hl_batch *batch, hl_error *err);
    hl_status (*finish)(void *state, const hl_export_job *job, hl_error *err);
    void (*free)(void *state); /* accepts NULL */
} hl_exporter;

extern const hl_exporter hl_callgrind_exporter;

/* HL_MISUSE, naming the formats that there are, if this is none of them. */
hl_status hl_exporter_find(const char *name, const hl_exporter **out, hl_error *err);

#endif
