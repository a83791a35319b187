/*
 * Finds how soon hot paths and loops show in the table: the instructions until the estimate of each
 * first reaches a threshold. Which entries belong to which loop is known only at the end of a run,
 * so this goes through a log of that run. Only if the log falls short does it run the model once
 * more, until it has every answer.
 */
#ifndef HL_SIM_ENGINE_CROSSINGS_H
#define HL_SIM_ENGINE_CROSSINGS_H

#include "models/naming/naming.h"
#include "sim/engine/estimate_log.h"
#include "traces/format/reader.h"

/* A path or a loop to wait for. */
typedef struct hl_crossing {
    hl_key key;                /* of a path */
    const hl_named_loop *loop; /* NULL for a path */
    bool has_crossed;
    uint64_t at; /* instructions from the start of the window */
} hl_crossing;

typedef struct hl_crossing_request {
    const hl_estimate_log *log; /* of the first run; zeroed if there is none */
    hl_reader *reader;          /* for a second; it is rewound first */
    const hl_config *config;
    uint64_t threshold; /* at least 1 */

    /* From which the loops were named, and the result. Only loops need them. */
    const hl_code_graph *code;
    const hl_speller *speller;
    const hl_naming *naming;
} hl_crossing_request;

/*
 * Sets `has_crossed` and `at` in each. A loop's estimate is the sum of the trips that its entries
 * start, or under weight=instructions the sum of their instructions in it. No loop may come twice.
 */
hl_status hl_crossings_find(hl_crossing *crossings, size_t count,
                            const hl_crossing_request *request, hl_error *err);

#endif
