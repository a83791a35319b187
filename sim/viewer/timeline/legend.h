/* Chooses the loops or paths that a picture tells apart, and names them. */
#ifndef HL_SIM_VIEWER_TIMELINE_LEGEND_H
#define HL_SIM_VIEWER_TIMELINE_LEGEND_H

#include <jansson.h>

#include "sim/paths/hot_paths.h"
#include "sim/viewer/timeline/loop_map.h"

/* What it takes to name a path and its loop. */
typedef struct hl_namer {
    hl_symbols *symbols;
    const hl_loop_map *loops;
} hl_namer;

/* What a picture or a statistic is about. Zeroed, it is everything. */
typedef struct hl_focus {
    uint32_t thread;
    hl_code_filter code;
    uint64_t loop; /* its head */
} hl_focus;

/* Whether a path passes, whichever thread ran it. */
bool hl_focus_passes(const hl_focus *focus, const hl_profile *profile, const hl_path *path,
                     const hl_namer *namer);

typedef struct hl_chart_style {
    hl_focus focus;
    bool by_path; /* rather than by loop */
    const hl_namer *namer;
} hl_chart_style;

enum {
    HL_KEY_HIDDEN, /* the focus leaves it out */
    HL_KEY_OTHER,  /* too light for a key of its own */
    HL_FIRST_KEY,
    HL_MAX_KEYS = 48,
    HL_KEY_LIMIT = HL_FIRST_KEY + HL_MAX_KEYS,
};

typedef struct hl_legend {
    uint8_t *key_of; /* by path */
    json_t *keys;    /* from HL_FIRST_KEY on, heaviest first */
} hl_legend;

/* `weights` has one for each of the profile's paths. Free the legend even if this fails. */
hl_status hl_legend_choose(hl_legend *legend, const hl_profile *profile, const uint64_t *weights,
                           const hl_chart_style *style, hl_error *err);

/* `id`, `loop`, `label`, `where` and `module`, `spins` if it does; and of a path its `outcomes`. */
json_t *hl_legend_describe(const hl_profile *profile, const hl_path *path, bool by_path,
                           const hl_namer *namer);

void hl_legend_free(hl_legend *legend);

#endif
