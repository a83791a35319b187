/* Works out the shares and means that a loop is judged by. */
#include "sim/report/loops.h"

#include <stdlib.h>

#include "sim/paths/spinning.h"
#include "sim/report/paths.h"

/* The buckets that are not empty, narrowed to the counts that occurred. */
static json_t *describe_histogram(const hl_trips *trips)
{
    json_t *buckets = json_array();
    for (unsigned i = 0; i < HL_TRIP_BUCKETS; i++) {
        uint64_t from = i ? hl_trips_bucket_end(i - 1) + 1 : 0;
        uint64_t to = hl_trips_bucket_end(i);
        if (trips->buckets[i])
            json_array_append_new(
                buckets, json_pack("{so so so}", "from",
                                   hl_json_count(from > trips->least ? from : trips->least), "to",
                                   hl_json_count(to < trips->most ? to : trips->most), "entries",
                                   hl_json_count(trips->buckets[i])));
    }
    return buckets;
}

static json_t *describe_top_iterations(const hl_loops *loops, const hl_loop *loop)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < HL_LENGTH(loop->top) && loop->top[i]; i++) {
        char *outcomes = hl_loops_outcomes(loops, loop->top[i]);
        json_array_append_new(rows, json_pack("{so so}", "outcomes", hl_json_text(outcomes),
                                              "count", hl_json_count(loop->top[i]->count)));
        free(outcomes);
    }
    return rows;
}

json_t *hl_json_loop(const hl_loop_profile *found, const hl_loop *loop, hl_symbols *symbols)
{
    uint64_t total = found->counts.total.insns;
    uint64_t top_two = loop->top[0]->count + (loop->top[1] ? loop->top[1]->count : 0);
    json_t *row = json_object();
    json_object_set_new(row, "head", hl_json_address(loop->head));
    json_object_set_new(row, "instructions", hl_json_count(loop->instructions));
    json_object_set_new(row, "share", hl_json_share(loop->instructions, total));
    json_object_set_new(row, "inclusive", hl_json_count(loop->inclusive));
    json_object_set_new(row, "inclusive_share", hl_json_share(loop->inclusive, total));
    json_object_set_new(row, "entries", hl_json_count(loop->trips.entries));
    json_object_set_new(row, "trips", hl_json_count(loop->trips.total));
    json_object_set_new(row, "min_trips", hl_json_count(loop->trips.least));
    json_object_set_new(row, "mean_trips", hl_json_share(loop->trips.total, loop->trips.entries));
    json_object_set_new(row, "max_trips", hl_json_count(loop->trips.most));
    json_object_set_new(row, "histogram", describe_histogram(&loop->trips));
    json_object_set_new(row, "iterations", hl_json_count(loop->iterations));
    json_object_set_new(row, "distinct_iterations", hl_json_count(loop->distinct));
    json_object_set_new(row, "top_one", hl_json_share(loop->top[0]->count, loop->iterations));
    json_object_set_new(row, "top_two", hl_json_share(top_two, loop->iterations));
    json_object_set_new(row, "entropy", json_real(loop->entropy));
    json_object_set_new(row, "repeat",
                        loop->successors ? hl_json_share(loop->repeats, loop->successors)
                                         : json_null());
    json_object_set_new(row, "top_iterations", describe_top_iterations(found->loops, loop));
    json_object_set_new(row, "waiting", json_boolean(hl_loop_spins(found->loops, loop, symbols)));
    hl_json_add_place(row, symbols, loop->head, loop->seen_at);
    return row;
}

json_t *hl_json_loops(const hl_loop_profile *found, const hl_code_filter *filter, uint64_t top,
                      hl_symbols *symbols)
{
    json_t *rows = json_array(), *spins = json_array();
    uint64_t inside = 0, waiting = 0, total = found->counts.total.insns;
    for (const hl_loop *loop = found->list; loop < found->list + found->count; loop++) {
        inside += loop->instructions;
        json_t *list = hl_loop_spins(found->loops, loop, symbols) ? spins : rows;
        waiting += list == spins ? loop->instructions : 0;
        if ((!top || json_array_size(list) < top) &&
            hl_code_filter_passes(filter, symbols, loop->head, loop->seen_at))
            json_array_append_new(list, hl_json_loop(found, loop, symbols));
    }
    for (size_t i = 0; i < json_array_size(spins) && (!top || json_array_size(rows) < top); i++)
        json_array_append(rows, json_array_get(spins, i));
    json_decref(spins);
    return json_pack("{so so so so so}", "instructions", hl_json_count(total), "coverage",
                     hl_json_share(inside, total), "waiting_instructions", hl_json_count(waiting),
                     "distinct_loops", hl_json_count(found->count), "loops", rows);
}
