/*
 * Cuts out of a batch what a reader of a narrower window would have given for it, so that one
 * decoding can serve many windows.
 */
#ifndef HL_TRACES_FORMAT_CLIPPER_H
#define HL_TRACES_FORMAT_CLIPPER_H

#include "common/array.h"
#include "traces/format/batch.h"

/* Zeroed, it has no batch yet. */
typedef struct hl_clipper {
    hl_batch batch;
    hl_position end;             /* of the batch */
    HL_ARRAY(hl_position) marks; /* where every so many of its runs start */
    uint64_t pieces;             /* made so far; each has a dictionary of its own */
} hl_clipper;

/* The end of a run, whole runs, and the start of a run; any may be missing. It must not move. */
typedef struct hl_clipped {
    hl_batch batches[3];
    size_t count;
    hl_position lengths[3]; /* these two by batch */
    hl_run pieces[3];
} hl_clipped;

/* Takes a batch as a reader gave it, which must stay valid. False when memory runs out. */
bool hl_clipper_take(hl_clipper *clipper, const hl_batch *batch);

/* Gives the branches that are inside a window which skips `from` instructions, and ends at `to`. */
void hl_clipper_clip(hl_clipper *clipper, uint64_t from, uint64_t to, hl_clipped *out);

void hl_clipper_free(hl_clipper *clipper);

#endif
