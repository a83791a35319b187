/*
 * Takes the preloaded library's wrappers out of one process's branches, so that `record --sync`
 * profiles the program and not the observer. What is left reads as if each call had gone straight
 * to the real function.
 */
#ifndef HL_TRACES_RECORDER_WRAPPER_FILTER_H
#define HL_TRACES_RECORDER_WRAPPER_FILTER_H

#include "traces/recorder/capture.h"

typedef struct hl_filtered_thread hl_filtered_thread;

typedef struct hl_library_range {
    uint64_t start, size;
} hl_library_range;

/* Set `capture`, and zero the rest. Until `library` is set, every branch is passed on. */
typedef struct hl_wrapper_filter {
    hl_capture *capture;
    hl_library_range library;
    HL_ARRAY(hl_filtered_thread) threads;
} hl_wrapper_filter;

/* Takes a thread's next branches, and gives the capture those that are the program's. */
hl_status hl_wrapper_filter_add(hl_wrapper_filter *filter, uint32_t thread,
                                const hl_branch *branches, size_t count, hl_error *err);

/* The same for whole runs. */
hl_status hl_wrapper_filter_add_batch(hl_wrapper_filter *filter, const hl_batch *batch,
                                      hl_error *err);

/* As hl_capture_end_thread, but leaves out instructions that ran in the library. */
hl_status hl_wrapper_filter_end_thread(hl_wrapper_filter *filter, uint32_t thread, uint64_t insns,
                                       hl_error *err);

/* Frees what the filter holds, but not its capture. */
void hl_wrapper_filter_free(hl_wrapper_filter *filter);

#endif
