/* Chooses the loops or paths that a chart tells apart, and names them. */
#ifndef HL_SIM_VIEWER_TIMELINE_LEGEND_H
#define HL_SIM_VIEWER_TIMELINE_LEGEND_H

#include <jansson.h>

#include "models/loops/loops.h"
#include "sim/paths/hot_paths.h"
#include "sim/report/fields.h"

/* What it takes to name a path and its loop. */
typedef struct hl_namer {
    hl_symbols *symbols;
    const hl_loops *loops;
} hl_namer;

/* Limits a chart or a statistic to a thread, some code or a loop. Zeroed, it passes everything. */
typedef struct hl_chart_filter {
    uint32_t thread;
    hl_code_filter code; /* without its `loops`, which a namer has */
} hl_chart_filter;

/* Whether the path passes the filter's code and loop. The caller checks the thread. */
bool hl_chart_filter_passes(const hl_chart_filter *filter, const hl_path *path,
                            const hl_namer *namer);

typedef struct hl_chart_style {
    hl_chart_filter filter;
    bool by_path; /* rather than by loop */
    const hl_namer *namer;
    uint64_t from, to; /* the range in view; the columns may reach beyond it */
} hl_chart_style;

enum {
    HL_KEY_HIDDEN, /* the filter leaves it out */
    HL_KEY_OTHER,  /* too light for a key of its own */
    HL_FIRST_KEY,
    HL_MAX_KEYS = 48,
    HL_KEY_LIMIT = HL_FIRST_KEY + HL_MAX_KEYS,
};

typedef struct hl_legend {
    uint8_t *key_of; /* by path */
    json_t *keys;    /* from HL_FIRST_KEY on, heaviest first */
} hl_legend;

/*
 * Gives a key, and so a colour, to each of the heaviest loops or paths that pass the style's
 * filter. `weights` has one for each of the profile's paths. Free the legend even if this fails.
 */
hl_status hl_legend_choose(hl_legend *legend, const hl_profile *profile, const uint64_t *weights,
                           const hl_chart_style *style, hl_error *err);

/* What a colour can stand for: a thread's state, a loop, or a path in a loop. */
typedef struct hl_legend_key {
    const char *state;   /* if set, the rest is ignored */
    const hl_loop *loop; /* NULL if the path lies in none; its own head then stands for one */
    const hl_path *path; /* may be NULL for a loop */
    bool by_path;        /* it stands for that path, and not for the whole loop */
    const hl_profile *profile;
    bool waiting; /* it is an OpenMP runtime's spinning */
    hl_symbols *symbols;
} hl_legend_key;

extern const hl_fields hl_legend_key_fields;

/* The key of a path or, unless `by_path`, of its loop. It points into the profile. */
hl_legend_key hl_legend_key_of(const hl_profile *profile, const hl_path *path, bool by_path,
                               const hl_namer *namer);

/* Appends a row of hl_legend_key_fields to an array, and returns it; the array owns it. */
json_t *hl_legend_append_key(json_t *rows, hl_legend_key key);

/* Frees what it holds. Accepts a zeroed legend. */
void hl_legend_free(hl_legend *legend);

#endif
