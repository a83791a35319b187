/* Writes runs in other tools' formats. A new one is one file and one line in export.c. */
#ifndef HL_SIM_REPORT_EXPORT_EXPORT_H
#define HL_SIM_REPORT_EXPORT_EXPORT_H

#include <stdio.h>

#include "sim/optimisers/training.h"
#include "sim/report/export/timeline.h"
#include "traces/format/reader.h"
#include "traces/symbols/symbols.h"

/* What an export reads and where it writes. Whoever owns the stream checks it for errors. */
typedef struct hl_export_job {
    const hl_reader *reader;
    const hl_window *window;
    hl_symbols *symbols;
    FILE *stream;
    bool with_arguments; /* the recorded program's, which may be secret */
    uint64_t interval;   /* instructions, for SimPoint */
} hl_export_job;

/* A format has one of four sets of functions. */
typedef struct hl_exporter {
    const char *name;

    /* A timeline in one file. */
    hl_status (*write)(const hl_timeline *timeline, FILE *stream, hl_error *err);

    /* A timeline in several files. If it fails, what was at `path` is as it was. */
    hl_status (*save)(const hl_timeline *timeline, const char *path, hl_error *err);

    /* A profile. The caller gives `add` each batch, and calls `free` whatever happens. */
    hl_status (*create)(void **state, const hl_export_job *job, hl_error *err);
    hl_status (*add)(void *state, const hl_batch *batch, hl_error *err);
    hl_status (*finish)(void *state, const hl_export_job *job, hl_error *err);
    void (*free)(void *state); /* accepts NULL */

    /* A profile for an optimiser. `check` says, before any counting, what the binary lacks. */
    hl_status (*check)(hl_training *training, hl_error *err);
    hl_status (*train)(hl_training *training, FILE *stream, hl_error *err);
    bool is_binary;
} hl_exporter;

extern const hl_exporter hl_callgrind_exporter, hl_perfetto_exporter, hl_otf2_exporter,
    hl_simpoint_exporter, hl_bolt_exporter, hl_llvm_exporter, hl_gcc_exporter;

/* Finds a format by name, in any case. HL_MISUSE, with a list of the formats, if there is none. */
hl_status hl_exporter_find(const char *name, const hl_exporter **out, hl_error *err);

#endif
