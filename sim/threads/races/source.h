/* What the text of the program's source says. C's atomics are macros, which show nowhere else. */
#ifndef HL_SIM_THREADS_RACES_SOURCE_H
#define HL_SIM_THREADS_RACES_SOURCE_H

#include "sim/threads/races/races.h"

/* Sets the access's `source` and `after_atomic_pragma`, if its file can be trusted. */
void hl_race_source_read(hl_races *races, hl_race_access *access);

/* What a line may do. Bits. */
enum {
    HL_LINE_STORES = 1,  /* atomically */
    HL_LINE_LOADS = 2,   /* atomically */
    HL_LINE_RELAXED = 4, /* its atomic operations order nothing */
};

typedef struct hl_atomic_file {
    const char *path;
    HL_ARRAY(uint8_t) lines;
    unsigned anywhere; /* what any of them loads or stores */
    bool has_fence, is_stale;
} hl_atomic_file;

/* The files that have been read. Zeroed, it is empty. */
typedef struct hl_atomic_lines {
    HL_ARRAY(hl_atomic_file) files;
    hl_index index;
} hl_atomic_lines;

/*
 * The bits of the frame's line; 0 if its file is gone. In a file that has changed, any line may be
 * any other. The frame's `file` must outlive `known`.
 */
unsigned hl_atomic_lines_find(hl_atomic_lines *known, hl_race_frame frame);

void hl_atomic_lines_free(hl_atomic_lines *known);

/* Whether it is where the library of C++ or Rust defines its atomics. Accepts NULL. */
bool hl_is_atomic_header(const char *path);

#endif
