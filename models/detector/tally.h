/* Adds up the records that leave a draining table, as the software that reads them does. */
#ifndef HL_MODELS_DETECTOR_TALLY_H
#define HL_MODELS_DETECTOR_TALLY_H

#include "models/detector/detection.h"

typedef struct hl_tally hl_tally;

/* An empty tally, or NULL unless hl_config_is_summed. The caller frees *out. */
hl_status hl_tally_create(hl_tally **out, const hl_config *config, hl_error *err);

/* Adds a record's count to its key's. If memory runs out, hl_tally_check says so later. */
void hl_tally_add(hl_tally *tally, const hl_entry *record);

/* The same for `count` records as the block gives them out; see record.h. */
hl_status hl_tally_add_words(hl_tally *tally, const uint32_t *words, size_t count, hl_error *err);

/* Fails if a record could not be added. Accepts NULL. */
hl_status hl_tally_check(const hl_tally *tally, hl_error *err);

/*
 * Changes the detection of a table into that of the sum of records and table. Its entries then
 * belong to the tally, until the next add or read.
 */
void hl_tally_sum(hl_tally *tally, hl_detection *detection);

/* The same, with the bytes that the block gives out. A NULL tally changes nothing. */
void hl_tally_read(hl_tally *tally, hl_detection *detection);

void hl_tally_free(hl_tally *tally); /* accepts NULL */

#endif
