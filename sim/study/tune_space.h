/* Where the search for a configuration may go: always to what the RTL can build. */
#ifndef HL_SIM_STUDY_TUNE_SPACE_H
#define HL_SIM_STUDY_TUNE_SPACE_H

#include "common/array.h"
#include "models/config/keys.h"

/* A configuration, and a number that is the same for moves that change the same keys. */
typedef struct hl_proposal {
    hl_config config;
    size_t dimension;
} hl_proposal;

typedef HL_ARRAY(hl_proposal) hl_proposals;

bool hl_tune_can_build(const hl_config *config);

/* Both append to `moves`, and leave pinned keys alone. */

/* Tables of all sizes, with the widths of `start`, with narrow ones and with wide ones. */
hl_status hl_tune_survey(hl_proposals *proposals, const hl_config *start,
                         const bool pinned[HL_KEY_COUNT], hl_error *err);

/* The neighbours of `centre`, each in one dimension, and in the order of the dimensions. */
hl_status hl_tune_neighbours(hl_proposals *proposals, const hl_config *centre,
                             const bool pinned[HL_KEY_COUNT], hl_error *err);

/* Makes in `config` the change that leads from `centre` to `move`. */
void hl_tune_apply_change(hl_config *config, const hl_config *centre, const hl_config *neighbour);

#endif
