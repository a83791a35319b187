/*
 * Spells entries out with the help of a trace, by looking among its paths for their keys. That
 * serves for folded and short keys too. How often the paths ran plays no part.
 */
#ifndef HL_MODELS_NAMING_SPELLER_H
#define HL_MODELS_NAMING_SPELLER_H

#include "models/detector/detection.h"
#include "models/naming/spelled_table.h"

typedef struct hl_spelling {
    hl_key key;
    const hl_path *path;
} hl_spelling;

/* Set the first field, which must stay unchanged, and zero the rest. */
typedef struct hl_speller {
    const hl_profile *profile;
    HL_ARRAY(hl_spelling) known;
    hl_index by_key;
} hl_speller;

/* Tells it of a path, and of its key. The order makes no difference. False without memory. */
bool hl_speller_add(hl_speller *speller, const hl_path *path, const hl_key *key);

/*
 * Adds to `table` each entry in use that has a known key. If several paths have it, takes the one
 * whose head has most weight in the entries that only one has. False when memory runs out.
 */
bool hl_speller_spell(const hl_speller *speller, const hl_detection *detection,
                      hl_spelled_table *table);

void hl_speller_free(hl_speller *speller);

#endif
