/* Finds whole runs in the tool's words, at a few cycles a word, without making branches of them. */
#ifndef HL_TRACES_RECORDER_FINDER_H
#define HL_TRACES_RECORDER_FINDER_H

#include "common/error.h"
#include "traces/format/batch.h"
#include "traces/recorder/code.h"

typedef struct hl_finder hl_finder;

hl_status hl_finder_create(hl_finder **out, hl_error *err);

/*
 * The words from *at on must start a run. Takes as many whole runs as it can, perhaps none, and
 * moves *at past them. It stops before any run that holds a message or an oddity, which is for the
 * caller to take a word at a time. The batch's dictionary is as hl_writer_add_batch allows.
 */
hl_status hl_finder_take(hl_finder *finder, const hl_code *code, const uint32_t **at,
                         const uint32_t *end, hl_batch *batch, hl_error *err);

void hl_finder_free(hl_finder *finder); /* accepts NULL */

#endif
