/* --function, --module and --loop: which code to list. */
#ifndef HL_SIM_PATHS_CODE_FILTER_H
#define HL_SIM_PATHS_CODE_FILTER_H

#include "models/loops/loops.h"
#include "traces/symbols/names.h"

/* What a filter has met, for saying why it passed nothing. Zero it first. */
typedef struct hl_filter_record {
    bool has_passed;
    hl_near_name near; /* of the functions met instead */
} hl_filter_record;

/* Zeroed, it lets everything through. Both names may be shell patterns. */
typedef struct hl_code_filter {
    const char *function;     /* as for hl_name_matches */
    const char *module;       /* its path, its file name, or that name up to a dot */
    hl_filter_record *record; /* or NULL */
    uint64_t loop;            /* the address of a loop's head; 0 for any */
    const hl_loops *loops;    /* of the whole trace; needed to filter paths by `loop` */
} hl_code_filter;

/* Whether it leaves anything out. */
static inline bool hl_code_filter_is_set(const hl_code_filter *filter)
{
    return filter->function || filter->module || filter->loop;
}

/*
 * A path is in the function that holds its head, and in those inlined at its head or its latch. Its
 * loop is hl_loops_find_path's; one that lies in none stands for a loop of its own.
 */
bool hl_code_filter_passes_path(const hl_code_filter *filter, hl_symbols *symbols,
                                const hl_path *path);

/* A loop is in the function that holds its head, and in those inlined at its condition. */
bool hl_code_filter_passes_loop(const hl_code_filter *filter, hl_symbols *symbols,
                                const hl_loop *loop);

/* An instruction is in the function that holds it, and in those inlined there. `loop` plays no
 * part. */
bool hl_code_filter_passes_address(const hl_code_filter *filter, hl_symbols *symbols,
                                   uint64_t address, uint64_t time);

/* For code that has been named already; `loop` plays no part. The module may be NULL. */
bool hl_code_filter_passes_names(const hl_code_filter *filter, const char *label,
                                 const char *module);

#endif
