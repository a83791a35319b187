/*
 * Works out the hot loops, and their commonest iterations, from a detector's table and the code.
 * docs/naming.md gives the method.
 *
 *     spelled_table --+--> walks --> unseen --> counts --> models/loops --> pieces --> joining
 *     code_graph -----+
 */
#ifndef HL_MODELS_NAMING_NAMING_H
#define HL_MODELS_NAMING_NAMING_H

#include "models/naming/joining.h"
#include "models/naming/speller.h"

typedef struct hl_named_loop {
    const hl_loop *loop; /* its `instructions` are an estimate */
    hl_joined_trips joined;
} hl_named_loop;

/* Zeroed, it is empty. */
typedef struct hl_naming {
    hl_loops *loops;              /* of the functions that the entries lie in */
    HL_ARRAY(hl_named_loop) list; /* heaviest first; those that have any weight */
    uint64_t instructions;        /* in all of them */
} hl_naming;

/* It points into neither of its inputs. The caller frees the naming, even if this fails. */
hl_status hl_naming_run(hl_naming *naming, hl_code_graph *code, const hl_spelled_table *table,
                        hl_error *err);

/* The same, but sooner: only the innermost loops at these locations get their `joined`. */
hl_status hl_naming_run_at(hl_naming *naming, hl_code_graph *code, const hl_spelled_table *table,
                           const hl_location *locations, size_t count, hl_error *err);

/* hl_naming_run for the entries that the speller knows. */
hl_status hl_naming_run_spelling(hl_naming *naming, hl_code_graph *code, const hl_speller *speller,
                                 const hl_config *config, const hl_detection *detection,
                                 hl_error *err);

/* Some of an entry's estimate that goes to a loop: trips that it starts, or else instructions. */
typedef struct hl_loop_part {
    uint32_t loop; /* its number */
    double weight;
} hl_loop_part;

typedef HL_ARRAY(hl_loop_part) hl_loop_parts;

/* Appends the parts of another table's entries in the naming's loops. False without memory. */
bool hl_naming_list_parts(const hl_naming *naming, const hl_code_graph *code,
                          const hl_spelled_table *table, hl_loop_parts *parts);

/* The innermost loop that holds the code at this location, if it is in the list; or NULL. */
const hl_named_loop *hl_naming_find(const hl_naming *naming, hl_location location);

void hl_naming_free(hl_naming *naming);

#endif
