/* The distinct paths of an exact profile. A path is its head and a sequence of numbered steps. */
#ifndef HL_MODELS_PROFILE_PATH_TABLE_H
#define HL_MODELS_PROFILE_PATH_TABLE_H

#include <string.h>

#include "common/array.h"
#include "common/index.h"
#include "models/profile/path.h"
#include "traces/format/branch.h"

/* A branch with one outcome. Where one library has replaced another, their layers differ. */
typedef struct hl_step {
    hl_branch branch;
    uint32_t layer;
} hl_step;

/* A path's id starts as its head's address, and is extended by each step in turn. */
uint64_t hl_path_id_extend(uint64_t id, const hl_step *step);

/* Zeroed, it is empty. */
typedef struct hl_path_table {
    HL_ARRAY(hl_step) steps;
    hl_index step_index;
    HL_ARRAY(hl_path) paths;
    hl_index path_index;
    HL_ARRAY(uint32_t) contents; /* the paths' steps, one path after another */
} hl_path_table;

/* False when memory runs out. */
bool hl_path_table_number_step(hl_path_table *table, const hl_branch *branch, uint32_t layer,
                               uint32_t *number);

/* One execution of a path. Equal paths must have equal hashes. */
typedef struct hl_path_key {
    uint64_t head, hash;
    const uint32_t *steps;
    size_t length;
} hl_path_key;

/* NULL if it is not there. The hash only chooses which whole paths to compare. */
static inline hl_path *hl_path_table_find(hl_path_table *table, hl_path_key key)
{
    uint32_t item;
    for (hl_probe probe = hl_index_probe(&table->path_index, key.hash);
         hl_probe_next(&probe, &item);) {
        hl_path *path = &table->paths.items[item];
        if (path->head == key.head && path->length == key.length &&
            !memcmp(table->contents.items + path->first_step, key.steps,
                    key.length * sizeof *key.steps))
            return path;
    }
    return NULL;
}

/* Adds it with a count of 0. NULL when memory runs out. */
hl_path *hl_path_table_add(hl_path_table *table, hl_path_key key, hl_path_end end, uint64_t latch,
                           uint64_t time);

void hl_path_table_free(hl_path_table *table);

#endif
