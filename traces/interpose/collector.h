/* Runs a program natively, and writes an event file for it and for each process that it starts. */
#ifndef HL_TRACES_INTERPOSE_COLLECTOR_H
#define HL_TRACES_INTERPOSE_COLLECTOR_H

#include "traces/events/process.h"
#include "traces/interpose/collection.h"

typedef struct hl_collect_request {
    const char *output;
    const char *const *command; /* ends in NULL */

    /* Called with `context`; all are required. With `fatal`, the program is killed afterwards. */
    void (*on_note)(void *context, const char *line);
    void (*on_deadlock)(void *context, const hl_collected_file *file, const hl_process *process,
                        const hl_module_map *modules, bool fatal);
    void *context;
} hl_collect_request;

/*
 * Returns when the program and all its descendants have ended. Meanwhile it reaps every child of
 * the calling process, and passes signals that would end that process on to the program. The
 * collection must be freed even on failure.
 */
hl_status hl_collect(const hl_collect_request *request, hl_collection *collection, hl_error *err);

/* Frees what the collection holds, and zeroes it. */
void hl_collection_free(hl_collection *collection);

#endif
