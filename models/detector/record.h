/*
 * A drained record as it leaves the block: 32-bit words, the lowest first. From bit 0 up it has a
 * 1, the count, and the key: head, signature and `folded`, or a short key. Zeros fill the last
 * word. The 1 tells a record from an empty FIFO, and from memory that DMA has not yet written.
 */
#ifndef HL_MODELS_DETECTOR_RECORD_H
#define HL_MODELS_DETECTOR_RECORD_H

#include "models/detector/detection.h"

enum {
    HL_MAX_RECORD_WORDS = 7
};

/* The words in each record of this configuration. */
unsigned hl_record_words(const hl_config *config);

/* Writes the key and the count of `record` to that many words. */
void hl_record_pack(uint32_t *words, const hl_entry *record, const hl_config *config);

/* The reverse. False if no block with this configuration could have made these words. */
bool hl_record_unpack(hl_entry *record, const uint32_t *words, const hl_config *config);

#endif
