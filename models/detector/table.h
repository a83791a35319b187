/* The set-associative table that counts paths. It knows nothing of branches or of cycles. */
#ifndef HL_MODELS_DETECTOR_TABLE_H
#define HL_MODELS_DETECTOR_TABLE_H

#include "models/detector/key_numbering.h"
#include "models/detector/tally.h"

typedef struct hl_table hl_table;

/*
 * An empty table. The shortener must outlive it, and may be NULL if key_bits is 0. The caller frees
 * *out, which is NULL on failure.
 */
hl_status hl_table_create(hl_table **out, const hl_config *config, const hl_shortener *shortener,
                          hl_error *err);

/* From now on, tells the observer what becomes of each path that comes to the table. */
void hl_table_watch(hl_table *table, hl_observer observer);

/* From now on, adds the records that it drains to the tally, which must outlive it. */
void hl_table_drain_to(hl_table *table, hl_tally *tally);

/*
 * Counts paths in order, and returns how many. Halving takes time that the queue must be told of,
 * so it stops after a path that made the counters halve. *halvings says how often they did, or is
 * 0.
 */
size_t hl_table_count(hl_table *table, const hl_path_batch *finished, unsigned *halvings);

/* About how many searches a numbering of the keys would save for each path, at its present scale.
 */
double hl_table_searches_saved(const hl_table *table);

/*
 * Makes the table look keys up through a numbering, or by searching if that is NULL. Until the next
 * call it may count only paths of the numbering's latest batch. False when memory runs out.
 */
bool hl_table_use_numbering(hl_table *table, hl_key_numbering *numbering);

/* Whether no path adds more than 1 to the highest count, nor makes a record. */
static inline bool hl_table_counts_by_ones(const hl_config *config)
{
    return config->weight == HL_WEIGHT_COUNT && !config->gate && !config->drain_period;
}

uint64_t hl_table_highest_count(const hl_table *table);

/*
 * Gives a table that has counted nothing the state of another. That must not drain, must place keys
 * alike, and may differ otherwise only in the width of its counters.
 */
void hl_table_copy(hl_table *to, const hl_table *from);

/* Tells the observer, if there is one, of a path that the queue dropped. */
void hl_table_note_drop(const hl_table *table, const hl_finished_path *path);

/* Fills in all but `cycles` and `dropped`. The entries remain the table's, and change with it. */
void hl_table_read(const hl_table *table, hl_detection *detection);

/* Frees the entry at set * ways + way. It keeps its key, like one that has halved to 0. */
void hl_table_forget(hl_table *table, size_t place);

void hl_table_free(hl_table *table); /* accepts NULL */

#endif
