/* What comes of `hotloop threads`: the event files that it wrote, and how the program ended. */
#ifndef HL_TRACES_INTERPOSE_COLLECTION_H
#define HL_TRACES_INTERPOSE_COLLECTION_H

#include "common/array.h"
#include "traces/format/meta.h"

typedef struct hl_collected_file {
    char *path;
    char *program; /* its argv[0] */
    bool finished; /* and so the rest is set */
    bool cut_off;  /* it moved to a network namespace of its own */
    uint64_t events;
    uint32_t threads, blind_spots;
    hl_ending ending;
} hl_collected_file;

typedef struct hl_collection {
    int wait_status; /* of the program, as from waitpid */
    bool deadlocked;
    HL_ARRAY(hl_collected_file) files; /* in order of their start */
} hl_collection;

#endif
