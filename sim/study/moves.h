/* Where the search for a configuration may go: always to what the RTL can build. */
#ifndef HL_SIM_STUDY_MOVES_H
#define HL_SIM_STUDY_MOVES_H

#include "sim/study/axis.h"

/* A configuration, and a number that is the same for moves that change the same keys. */
typedef struct hl_move {
    hl_config config;
    size_t dimension;
} hl_move;

typedef HL_ARRAY(hl_move) hl_moves;

bool hl_moves_can_build(const hl_config *config);

/* Both append to `moves`, and leave pinned keys alone. */

/* Tables of all sizes, with the widths of `start`, with narrow ones and with wide ones. */
hl_status hl_moves_survey(hl_moves *moves, const hl_config *start, const bool pinned[HL_KEY_COUNT],
                          hl_error *err);

/* The neighbours of `centre`, each in one dimension, and in the order of the dimensions. */
hl_status hl_moves_around(hl_moves *moves, const hl_config *centre, const bool pinned[HL_KEY_COUNT],
                          hl_error *err);

/* Makes in `config` the change that leads from `centre` to `move`. */
void hl_moves_repeat(hl_config *config, const hl_config *centre, const hl_config *move);

#endif
