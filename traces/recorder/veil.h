/*
 * Takes the interposing library out of one process's branches, so that `record --sync` profiles the
 * program and not the observer. What is left reads as if each call had gone straight to the real
 * function.
 */
#ifndef HL_TRACES_RECORDER_VEIL_H
#define HL_TRACES_RECORDER_VEIL_H

#include "traces/recorder/capture.h"

typedef struct hl_veil_thread hl_veil_thread;

typedef struct hl_code_range {
    uint64_t start, size;
} hl_code_range;

/*
 * Set `capture`, and zero the rest. Until it knows where the library is, it lets everything
 * through.
 */
typedef struct hl_veil {
    hl_capture *capture;
    hl_code_range library;
    HL_ARRAY(hl_veil_thread) threads;
} hl_veil;

/* These three are as the capture's. */
hl_status hl_veil_add(hl_veil *veil, uint32_t thread, const hl_branch *branches, size_t count,
                      hl_error *err);
hl_status hl_veil_add_batch(hl_veil *veil, const hl_batch *batch, hl_error *err);
hl_status hl_veil_end_thread(hl_veil *veil, uint32_t thread, uint64_t insns, hl_error *err);

void hl_veil_free(hl_veil *veil);

#endif
