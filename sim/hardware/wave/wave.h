/* Runs the RTL up to a window of a trace, and writes that window for GTKWave. */
#ifndef HL_SIM_HARDWARE_WAVE_WAVE_H
#define HL_SIM_HARDWARE_WAVE_WAVE_H

#include <linux/limits.h>

#include "sim/engine/rtl_build.h"
#include "traces/format/batch.h"
#include "traces/symbols/symbols.h"

typedef struct hl_wave hl_wave;

/* NAME.fst or NAME.vcd, and beside it NAME.gtkw and the folder NAME.filters. */
typedef struct hl_wave_files {
    char wave[PATH_MAX], save[PATH_MAX], filters[PATH_MAX];
    bool is_vcd;
} hl_wave_files;

/* Works out the names, and fails if they cannot be written. Changes nothing. */
hl_status hl_wave_files_name(hl_wave_files *files, const char *path, hl_error *err);

typedef struct hl_wave_request {
    hl_config config;
    hl_symbols *symbols;
    uint64_t from, count; /* branches; they are numbered over the whole trace */
    uint64_t marked;      /* the branch at which to put the cursor */
    const char *mark;     /* what happens there, or NULL */
} hl_wave_request;

typedef struct hl_wave_summary {
    uint64_t count; /* of branches shown so far; the rest means nothing while that is 0 */
    uint64_t first, last, first_cycle, last_cycle, marked_cycle;
    bool stuck;          /* the RTL stopped responding, and the waveform ends there */
    const char *missing; /* a signal that the save file should show, and the RTL lacks */
} hl_wave_summary;

/*
 * Builds the RTL if need be, and tells `notify` of that. The request is copied, but its symbols and
 * mark must outlive *out. The caller frees that, even if this fails.
 */
hl_status hl_wave_create(hl_wave **out, const hl_wave_request *request, hl_notify *notify,
                         hl_error *err);

/* Runs the RTL on the trace's next batch. HL_END once the window is over. */
hl_status hl_wave_add(hl_wave *wave, const hl_batch *batch, hl_error *err);

/*
 * Call once, after at least one branch was shown. Runs until the RTL is idle, and writes the files.
 */
hl_status hl_wave_write(hl_wave *wave, const hl_wave_files *files, hl_error *err);

/* It is kept up to date, and lives as long as the wave. */
const hl_wave_summary *hl_wave_summary_of(const hl_wave *wave);

void hl_wave_free(hl_wave *wave); /* accepts NULL */

#endif
