/*
 * Finds whole runs (batch.h) in the tool's words, at a few cycles a word, without making branches
 * of them.
 */
#ifndef HL_TRACES_RECORDER_RUN_FINDER_H
#define HL_TRACES_RECORDER_RUN_FINDER_H

#include "common/error.h"
#include "traces/format/batch.h"
#include "traces/recorder/code.h"

typedef struct hl_run_finder hl_run_finder;

/* Makes a finder for one process, which the caller frees. On failure *out is NULL. */
hl_status hl_run_finder_create(hl_run_finder **out, hl_error *err);

/*
 * The words from *at on must start a run. Takes as many whole runs as it can, perhaps none, and
 * moves *at past them. It stops before any run that holds a message, is incomplete or cannot be
 * run; the caller takes that a word at a time. The batch is valid until the next call, and its
 * dictionary is as hl_writer_add_batch allows.
 */
hl_status hl_run_finder_take(hl_run_finder *finder, const hl_code *code, const uint32_t **at,
                             const uint32_t *end, hl_batch *batch, hl_error *err);

void hl_run_finder_free(hl_run_finder *finder); /* accepts NULL */

#endif
