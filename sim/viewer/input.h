/* One thing that the viewer shows: a trace, a run's event files, a results database or a dump. */
#ifndef HL_SIM_VIEWER_INPUT_H
#define HL_SIM_VIEWER_INPUT_H

#include <pthread.h>

#include "common/array.h"
#include "common/input_kind.h"
#include "common/text.h"
#include "models/config/config.h"
#include "sim/hardware/decoded_dump.h"
#include "sim/paths/processes.h"
#include "sim/report/values.h"
#include "sim/study/database.h"
#include "traces/events/reader.h"
#include "traces/format/reader.h"
#include "traces/symbols/symbols.h"

typedef struct hl_viewer_input hl_viewer_input;

/* A run of which several processes are shown. */
typedef struct hl_shown_run {
    const hl_processes *chosen;
    size_t input;             /* of its busiest process, which stands for the file that was named */
    hl_binaries own_binaries; /* as an input's, for all its processes */
    json_t *outlines;         /* an hl_json_trace_outline for each */
} hl_shown_run;

/*
 * A costly result that endpoints compute from an input, such as its profile. Those that pass the
 * same hl_cache_kind share one result. If `make` fails, it leaves nothing to free.
 */
typedef struct hl_cache_kind {
    hl_status (*make)(void **out, hl_viewer_input *input, hl_error *err);
    void (*free)(void *made);
} hl_cache_kind;

typedef struct hl_cache_entry {
    const hl_cache_kind *kind;
    void *made; /* NULL while a thread is making it */
} hl_cache_entry;

struct hl_viewer_input {
    hl_input_kind kind;
    size_t number;            /* its place among the viewer's inputs, from 0 */
    const char *path;         /* as the user gave it */
    const hl_config *config;  /* of the detector to show */
    hl_binaries *binaries;    /* see hl_viewer_input_offer */
    hl_binaries own_binaries; /* a copy, in which only those of use to this input are marked so */

    /* Of a trace. The reader is for its meta and length: open another to read branches. */
    hl_reader *reader;
    hl_symbols *symbols;
    hl_position length; /* its reader's; known also while that is closed */
    hl_digits process;  /* what --process knows it by; empty if its run has no other */

    /* Of a trace that is one of several processes shown; see run_inputs.h. */
    hl_shown_run *run;
    const hl_run_file *file;
    char *flaw;          /* what its reader says, or NULL */
    bool is_lazy;        /* it has `reader`, `symbols` and a cache only while it is in use */
    uint64_t last_asked; /* for finding the lazy one that was used longest ago */

    /* Of event files: a reader of `path`, for what it says of its process. */
    hl_event_reader *events;

    /* `path`, and any other event files of its run that were given; then NULL. */
    HL_ARRAY(const char *) paths;

    hl_database db; /* of a database; read-only */

    /* Of a table dump; see hl_viewer_input_decode. */
    hl_decoded_dump *dump;
    hl_dump_options dump_options;

    bool is_reported; /* everything will be asked of it, by several threads, and none in turns */
    size_t history_columns; /* that a report expects to ask for; else 0 */
    HL_ARRAY(hl_cache_entry) cache;
    pthread_mutex_t cache_lock;
    pthread_cond_t cache_changed;
};

/*
 * Opens a file, whose contents tell its kind. `path` and `config` must outlive the input. Close the
 * input even if this fails.
 */
hl_status hl_viewer_input_open(hl_viewer_input *input, const char *path, const hl_config *config,
                               hl_error *err);

/* Reads it if it is a dump, which needs that before any request. The options' texts must last. */
hl_status hl_viewer_input_decode(hl_viewer_input *input, hl_dump_options options, hl_error *err);

/* As hl_symbols_offer, for all the code that the input names. */
hl_status hl_viewer_input_offer(hl_viewer_input *input, hl_binaries *binaries, hl_error *err);

/* Opens a lazy input's trace, unless it is open. */
hl_status hl_viewer_input_load(hl_viewer_input *input, hl_error *err);

/* Frees its cached results, and closes its trace. */
void hl_viewer_input_unload(hl_viewer_input *input);

/* Whether the two are event files of one run, such as two ranks'. */
bool hl_viewer_input_same_run(const hl_viewer_input *a, const hl_viewer_input *b);

/* Adds the file of `other`, which is of the same run, to `input`. The caller still closes `other`.
 */
hl_status hl_viewer_input_join(hl_viewer_input *input, hl_viewer_input *other, hl_error *err);

/* Why its file is incomplete, or NULL if it is complete. The input owns the text. */
const char *hl_viewer_input_flaw(const hl_viewer_input *input);

/*
 * Gives the result of that kind, which the first call makes; calls on other threads wait for it.
 * The input owns it until it is closed.
 */
hl_status hl_viewer_input_cached(hl_viewer_input *input, const hl_cache_kind *kind, void **out,
                                 hl_error *err);

/* Returns the constant "trace", "events", "database" or "dump". */
const char *hl_input_kind_name(hl_input_kind kind);

/* Frees its cached results, closes its files, and leaves it zeroed. */
void hl_viewer_input_close(hl_viewer_input *input);

#endif
