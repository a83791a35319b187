/* What a detector did in each column of a ruler, and what its table held at the end of each. */
#ifndef HL_SIM_VIEWER_TIMELINE_HISTORY_H
#define HL_SIM_VIEWER_TIMELINE_HISTORY_H

#include "common/array.h"
#include "models/config/config.h"
#include "models/profile/profile.h"
#include "sim/viewer/timeline/ruler.h"

enum {
    HL_LEADERS = 10,
    HL_MAX_SKETCH = 512, /* entries */
};

/* One of the highest estimates. */
typedef struct hl_leader {
    uint32_t place; /* its path's in the profile, plus one; 0 if no path has its key */
    uint32_t entry;
    uint64_t estimate;
    double share, true_share; /* since the start */
} hl_leader;

typedef struct hl_epoch {
    /* The table against all paths so far, and against this column's alone; NAN without any. */
    double overlap, recent_overlap;
    uint64_t admissions, evictions, drops;
    uint32_t used; /* entries */
    hl_leader leaders[HL_LEADERS];
    size_t leader_count;

    /*
     * A character for each of the first entries: '0' if it is free, else '1' to '9' as its count
     * rises to the highest, on a logarithmic scale; 'a' to 'i' if its key came in this column.
     */
    char sketch[HL_MAX_SKETCH + 1];
} hl_epoch;

typedef struct hl_history {
    hl_ruler ruler;
    hl_profile *profile;
    HL_ARRAY(hl_epoch) epochs; /* by column */
    struct hl_watcher *watcher;
} hl_history;

/* Neither the history nor the configuration may move. Free the history even if this fails. */
hl_status hl_history_start(hl_history *history, const hl_config *config, hl_ruler ruler,
                           hl_error *err);

/* Takes the trace from its start, and no further than the ruler's end. */
hl_status hl_history_add(hl_history *history, const hl_batch *batch, hl_error *err);
hl_status hl_history_finish(hl_history *history, hl_error *err);

void hl_history_free(hl_history *history);

#endif
