/* The values that one key takes in a grid. */
#ifndef HL_SIM_STUDY_AXIS_H
#define HL_SIM_STUDY_AXIS_H

#include "common/array.h"
#include "models/config/keys.h"

enum {
    HL_MAX_POINTS = 1000000 /* in one sweep: designs times traces */
};

typedef HL_ARRAY(uint32_t) hl_axis;

/*
 * Fills an empty axis from values and ranges with commas between them: "1..4", "8..32:4" or
 * "32..1024:x2". A range stops at or before its end. The caller frees the items, even on failure.
 */
hl_status hl_axis_parse(hl_axis *axis, const hl_config_key *key, const char *text, hl_error *err);

/* Does as hl_config_assign, and sets named[i] for each hl_config_keys[i] that the text names. */
hl_status hl_axis_assign(hl_config *config, bool named[HL_KEY_COUNT], const char *assignments,
                         hl_error *err);

/*
 * Cuts the next item off a list with commas, in place, and returns it without spaces or quotes
 * around it. NULL at the end.
 */
char *hl_axis_next_item(char **rest);

#endif
