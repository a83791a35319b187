/* The scores as plain numbers, and a table of them for whatever prints or stores them all. */
#ifndef HL_MODELS_SCORE_SCORES_H
#define HL_MODELS_SCORE_SCORES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    HL_TOP_PATHS = 16, /* what `top_weight` looks at, and the usual top_k */
    HL_MAX_INTERVALS = 10000,
};

/* What to score. Times are instructions of what is read, from the start of the window. */
typedef struct hl_scoring {
    uint64_t top_k;    /* how many paths are hot; at least 1 */
    uint64_t warmup;   /* runs through the detector, but is left out of the truth */
    uint64_t interval; /* after that, also score each stretch of this length; 0 for none */
    uint64_t layout;   /* 1 to compute `layout_gain` too, which needs the loops to be named */
} hl_scoring;

/* docs/scores.md defines each. NAN is unknown: the RTL cannot tell its latency, and loops are not
 * always named. */
typedef struct hl_scores {
    double overlap, ceiling, top_weight, aliased;
    double precision, recall, top_five_in_order, count_error, latency;
    double loop_recall, top_two_named, layout_gain;
    double drained_bytes, drain_rate;
} hl_scores;

typedef enum hl_score_unit {
    HL_SCORE_RATIO,
    HL_SCORE_FLAG, /* 0 or 1 */
    HL_SCORE_INSTRUCTIONS,
    HL_SCORE_BYTES, /* the price of the other scores, which only a detector that drains pays */
} hl_score_unit;

/* Calls X(context, name, unit, less_is_better) for each. Results are stored under these names. */
// clang-format off
#define HL_EACH_SCORE(X, context)                      \
    X(context, overlap,           RATIO,        false) \
    X(context, ceiling,           RATIO,        false) \
    X(context, top_weight,        RATIO,        false) \
    X(context, aliased,           RATIO,        true)  \
    X(context, precision,         RATIO,        false) \
    X(context, recall,            RATIO,        false) \
    X(context, top_five_in_order, FLAG,         false) \
    X(context, count_error,       RATIO,        true)  \
    X(context, latency,           INSTRUCTIONS, true)  \
    X(context, loop_recall,       RATIO,        false) \
    X(context, top_two_named,     RATIO,        false) \
    X(context, layout_gain,       RATIO,        false) \
    X(context, drained_bytes,     BYTES,        true)  \
    X(context, drain_rate,        BYTES,        true)
// clang-format on

typedef struct hl_score_kind {
    const char *name;
    size_t offset; /* in hl_scores */
    hl_score_unit unit;
    bool less_is_better;
} hl_score_kind;

/* Ends with one that has no name. */
extern const hl_score_kind hl_score_kinds[];

/* The field of `scores` that `kind` describes. */
double hl_score_value(const hl_score_kind *kind, const hl_scores *scores);

/* Sets that field. */
void hl_score_set(const hl_score_kind *kind, hl_scores *scores, double value);

#endif
