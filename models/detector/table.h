/* The set-associative table that counts paths. It knows nothing of branches or of cycles. */
#ifndef HL_MODELS_DETECTOR_TABLE_H
#define HL_MODELS_DETECTOR_TABLE_H

#include "models/detector/key_numbering.h"

typedef struct hl_table hl_table;

/* The shortener must outlive the table. It may be NULL if keys are whole. */
hl_status hl_table_create(hl_table **out, const hl_config *config, const hl_shortener *shortener,
                          hl_error *err);
void hl_table_watch(hl_table *table, hl_observer observer);

/*
 * Counts paths in order and returns how many. Halving takes time, so it stops after a path that
 * made the counters halve, and *halvings says how often they did.
 */
size_t hl_table_count(hl_table *table, const hl_path_batch *finished, unsigned *halvings);

/* Whether it would now count faster by a roll. */
bool hl_table_gains_by_numbering(const hl_table *table);

/*
 * Begins its turn with a roll, or with NULL does without. Until the next call, it may count only
 * paths of the roll's flow, and no other table may use the roll. False when memory runs out.
 */
bool hl_table_use_numbering(hl_table *table, hl_key_numbering *numbering);

/* Tells the observer of a path that did not get this far. */
void hl_table_note_drop(const hl_table *table, const hl_finished_path *path);

/* Fills in all but cycles and drops. */
void hl_table_read(const hl_table *table, hl_detection *detection);

void hl_table_free(hl_table *table); /* accepts NULL */

#endif
