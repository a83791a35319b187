/* One thing that the viewer shows: a trace, a run's event files, or a results database. */
#ifndef HL_SIM_VIEWER_INPUT_H
#define HL_SIM_VIEWER_INPUT_H

#include "common/array.h"
#include "common/input_kind.h"
#include "models/config/config.h"
#include "sim/study/database.h"
#include "traces/events/reader.h"
#include "traces/format/reader.h"
#include "traces/symbols/symbols.h"

typedef struct hl_viewer_input hl_viewer_input;

/*
 * Something costly that topics work out from an input, such as its profile. Topics share it by
 * naming the same hl_derivation. If `make` fails, it leaves nothing to free.
 */
typedef struct hl_derivation {
    hl_status (*make)(void **out, hl_viewer_input *input, hl_error *err);
    void (*free)(void *made);
} hl_derivation;

typedef struct hl_derived {
    const hl_derivation *derivation;
    void *made;
} hl_derived;

struct hl_viewer_input {
    hl_input_kind kind;
    size_t number;           /* its place among the viewer's inputs, from 0 */
    const char *path;        /* as the user gave it */
    const hl_config *config; /* of the detector to show */

    /* Of a trace. The reader is for its meta and length: open another to read branches. */
    hl_reader *reader;
    hl_symbols *symbols;

    /* Of event files: a reader of `path`, for what it says of its process. */
    hl_event_reader *events;

    /* `path`, and any other event files of its run that were given; then NULL. */
    HL_ARRAY(const char *) paths;

    hl_database db; /* of a database; read-only */

    HL_ARRAY(hl_derived) derived;
};

/* Tells the kind from the file's contents. Close the input even if this fails. */
hl_status hl_viewer_input_open(hl_viewer_input *input, const char *path, const hl_config *config,
                               hl_error *err);

/* Whether the two are event files of one run, such as two ranks'. */
bool hl_viewer_input_same_run(const hl_viewer_input *a, const hl_viewer_input *b);

/* Adds the other's file to the input, of the same run. The other must still be closed. */
hl_status hl_viewer_input_join(hl_viewer_input *input, hl_viewer_input *other, hl_error *err);

/* NULL if its file is complete, or else why it is not. */
const char *hl_viewer_input_flaw(const hl_viewer_input *input);

/* Makes it at the first call, and keeps it until the input is closed. */
hl_status hl_viewer_input_derive(hl_viewer_input *input, const hl_derivation *derivation,
                                 void **out, hl_error *err);

const char *hl_input_kind_name(hl_input_kind kind); /* "trace", "events" or "database" */

void hl_viewer_input_close(hl_viewer_input *input);

#endif
