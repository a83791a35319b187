/* The configurations that `tune` may try. The RTL can build every one. */
#ifndef HL_SIM_STUDY_TUNE_SPACE_H
#define HL_SIM_STUDY_TUNE_SPACE_H

#include "common/array.h"
#include "models/config/keys.h"

/* A configuration to simulate. */
typedef struct hl_proposal {
    hl_config config;
    size_t dimension; /* equal among neighbours that change the same keys */
} hl_proposal;

typedef HL_ARRAY(hl_proposal) hl_proposals;

/* Whether the configuration is possible, and the RTL has all that it asks for. */
bool hl_tune_can_build(const hl_config *config);

/* The next two append to `proposals`, whose items the caller frees, and change no pinned key. */

/* Tables of all sizes, with the widths of `start`, with narrow ones and with wide ones. */
hl_status hl_tune_survey(hl_proposals *proposals, const hl_config *start,
                         const bool pinned[HL_KEY_COUNT], hl_error *err);

/* The configurations that differ from `centre` in one dimension, a dimension at a time. */
hl_status hl_tune_neighbours(hl_proposals *proposals, const hl_config *centre,
                             const bool pinned[HL_KEY_COUNT], hl_error *err);

/* Copies into `config` the keys in which `neighbour` differs from `centre`. */
void hl_tune_apply_change(hl_config *config, const hl_config *centre, const hl_config *neighbour);

#endif
