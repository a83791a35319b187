/* A detector's entries with their branches written out. Its only counts are the table's. */
#ifndef HL_MODELS_NAMING_SPELLED_TABLE_H
#define HL_MODELS_NAMING_SPELLED_TABLE_H

#include "common/array.h"
#include "models/profile/profile.h"

typedef struct hl_spelled_entry {
    uint64_t head, latch;
    uint64_t seen_at; /* a branch number at which its code was mapped */
    uint64_t estimate;
    size_t first_step, length; /* in `steps` */
} hl_spelled_entry;

typedef struct hl_spelled_table {
    hl_path_rule rule;
    bool counts_instructions; /* the estimates are of instructions, and not of executions */
    HL_ARRAY(hl_spelled_entry) entries;
    HL_ARRAY(hl_branch) steps;
} hl_spelled_table;

/* An empty table, for the entries of such a detector. */
static inline hl_spelled_table hl_spelled_table_for(const hl_config *config)
{
    return (hl_spelled_table){.rule = hl_config_path_rule(config),
                              .counts_instructions = config->weight != HL_WEIGHT_COUNT};
}

/* Adds an entry that has this path's head and branches. False when memory runs out. */
bool hl_spelled_table_add(hl_spelled_table *table, const hl_profile *profile, const hl_path *path,
                          uint64_t estimate);

void hl_spelled_table_free(hl_spelled_table *table);

#endif
