/* The fields of loops, their trip counts and their commonest iterations. */
#include "sim/report/loops.h"

#include "sim/paths/spinning.h"
#include "sim/report/field_table.h"
#include "sim/report/paths.h"
#include "sim/report/processes.h"

enum {
    LISTED_ITERATIONS = 2
};

// clang-format off
/* On the screen and in CSV, a bucket stands alone, and so also has fields of its loop. */
#define TRIP_BUCKET(F) \
    F(head,    ADDRESS, CSV,               NOT_IN_JSON) \
    F(from,    COUNT,   CSV,               from > trips->least ? from : trips->least) \
    F(to,      COUNT,   CSV,               to < trips->most ? to : trips->most) \
    F(trips,   COUNT,   SHOW(1, NULL),     NOT_IN_JSON) \
    F(entries, COUNT,   CSV SHOW(2, NULL), trips->buckets[i]) \
    F(share,   SHARE,   SHOW(3, NULL),     NOT_IN_JSON) \
    F(bar,     TEXT,    SHOW(4, ""),       NOT_IN_JSON) \
    F(place,   GROUP(hl_place_fields), CSV, NOT_IN_JSON) \
    HL_PROGRAM_FIELD(F, 0)
HL_FIELDS(hl_trip_bucket_fields, TRIP_BUCKET, .name = "TripBucket",
          .csv = "*, -module, -offset, complete, program");

#define ITERATION(F) \
    F(id,       ID,    SHOW(1, "iteration"), iteration->id) \
    F(outcomes, TEXT,  SHOW(4, NULL), \
      IF(iteration->steps.count, hl_json_owned_text(hl_iteration_outcomes(iteration)))) \
    F(count,    COUNT, SHOW(3, "trips"), iteration->count) \
    F(share,    SHARE, SHOW(2, NULL), hl_json_share(iteration->count, loop->trips.total))
HL_FIELDS(hl_iteration_fields, ITERATION, .name = "Iteration");

#define MAIN(at, title)    SHOW(at, title) ONLY(HL_LOOP_SCREEN_MAIN)
#define DETAILS(at, title) SHOW(at, title) ONLY(HL_LOOP_SCREEN_DETAILS)
#define TOP(variety, top)  hl_json_share(hl_variety_top(&figures->variety, top), trips->total)
#define OF_SUCCESSORS(n)   IF(figures->successors, hl_json_share(n, figures->successors))

#define LOOP(F) \
    F(head,                ADDRESS, CSV,                   loop->head) \
    F(instructions,        COUNT, CSV,                     loop->instructions) \
    F(share,               SHARE, CSV SHOW(1, NULL),   hl_json_share(loop->instructions, total)) \
    F(inclusive,           COUNT, CSV,                     loop->inclusive) \
    F(inclusive_share,     SHARE, CSV MAIN(2, "inclusive"), hl_json_share(loop->inclusive, total)) \
    F(entries,             COUNT, CSV MAIN(3, NULL),       trips->entries) \
    F(trips,               COUNT, CSV,                     trips->total) \
    F(min_trips,           COUNT, CSV,                     trips->least) \
    F(mean_trips,          MEAN,  CSV MAIN(4, "trips"), hl_json_share(trips->total, trips->entries)) \
    F(max_trips,           COUNT, CSV MAIN(5, "most"),     trips->most) \
    F(histogram,           LIST(hl_trip_bucket_fields), JSON, list_buckets(trips)) \
    F(iterations,          COUNT, CSV,                     trips->total) \
    F(distinct_iterations, COUNT, CSV,                     figures->own.distinct) \
    F(top_one,             SHARE, CSV MAIN(6, "top 1"),    TOP(own, 1)) \
    F(top_two,             SHARE, CSV MAIN(7, "top 2"),    TOP(own, 2)) \
    F(entropy,             MEAN,  CSV MAIN(8, NULL),       figures->own.entropy) \
    F(repeat,              SHARE, CSV MAIN(9, NULL),       OF_SUCCESSORS(figures->repeats)) \
    F(top_iterations,      LIST(hl_iteration_fields), JSON, \
      hl_json_commonest(found->loops, loop, LISTED_ITERATIONS)) \
    F(waiting,             FLAG,  CSV,             hl_loop_spins(found->loops, loop, symbols)) \
    HL_PROGRAM_FIELD(F, 19) \
    F(place,               GROUP(hl_place_fields), CSV SHOW(20, NULL), \
      hl_json_add_loop_place(row, symbols, loop)) \
    F(parent,              ADDRESS, CSV,                   IF(loop->parent, loop->parent->head)) \
    F(depth,               COUNT, CSV,                     loop->depth) \
    F(headers,             COUNT, CSV,                     loop->headers) \
    F(own_share,           SHARE, CSV DETAILS(10, "own"), \
      hl_json_share(loop->instructions, hl_most(loop->inclusive, loop->instructions))) \
    F(top_one_with_calls,  SHARE, CSV DETAILS(11, "top 1"),   TOP(through_calls, 1)) \
    F(top_two_with_calls,  SHARE, CSV DETAILS(12, "top 2"),   TOP(through_calls, 2)) \
    F(entropy_with_calls,  MEAN,  CSV DETAILS(13, "entropy"), figures->through_calls.entropy) \
    F(predicted_from_1,    SHARE, CSV DETAILS(14, "from 1"), OF_SUCCESSORS(figures->predicted[0])) \
    F(predicted_from_2,    SHARE, CSV DETAILS(15, "from 2"), OF_SUCCESSORS(figures->predicted[1])) \
    F(predicted_from_4,    SHARE, CSV DETAILS(16, "from 4"), OF_SUCCESSORS(figures->predicted[2])) \
    F(predicted_from_8,    SHARE, CSV DETAILS(17, "from 8"), OF_SUCCESSORS(figures->predicted[3])) \
    F(estimated,            FLAG, CSV,                     figures->own.is_estimate) \
    F(with_calls_estimated, FLAG, CSV,                     figures->through_calls.is_estimate) \
    F(predicted_estimated_from, COUNT, CSV, \
      IF(figures->predicted_estimates_from, figures->predicted_estimates_from)) \
    F(inlining,            GROUP(hl_loop_inlining_fields), CSV, \
      hl_json_add_loop_inlining(row, symbols, loop))
HL_FIELDS(hl_loop_fields, LOOP, .name = "Loop",
          .csv = "head, instructions, share, inclusive, inclusive_share, entries, trips, min_trips, "
                 "mean_trips, max_trips, iterations, distinct_iterations, top_one, top_two, "
                 "entropy, repeat, function, module, offset, file, line, complete, waiting, *, "
                 "program");

#define LOOPS(F) \
    F(instructions,         COUNT, JSON, total) \
    F(loop_instructions,    COUNT, JSON, inside) \
    F(coverage,             SHARE, JSON, hl_json_share(inside, total)) \
    F(waiting_instructions, COUNT, JSON, waiting) \
    F(distinct_loops,       COUNT, JSON, found->count) \
    F(loops,                LIST(hl_loop_fields), JSON, rows)
static HL_FIELDS(loops_fields, LOOPS, .name = "Loops");
// clang-format on

/* The buckets that are not empty, narrowed to the counts that occurred. */
static json_t *list_buckets(const hl_trips *trips)
{
    json_t *rows = json_array();
    for (unsigned i = 0; i < HL_TRIP_BUCKETS; i++) {
        uint64_t from = i ? hl_trips_bucket_end(i - 1) + 1 : 0;
        uint64_t to = hl_trips_bucket_end(i);
        if (trips->buckets[i])
            HL_SET_FIELDS(hl_json_new_row(rows), TRIP_BUCKET);
    }
    return rows;
}

json_t *hl_json_iteration(const hl_loop *loop, const hl_iteration *iteration)
{
    json_t *row = json_object();
    HL_SET_FIELDS(row, ITERATION);
    return row;
}

json_t *hl_json_commonest(const hl_loops *loops, const hl_loop *loop, size_t top)
{
    json_t *rows = json_array();
    hl_iteration iteration = {0};
    hl_error err;
    const hl_capped_slot *commonest = loop->iterations.own.commonest;
    for (size_t i = 0; i < top && commonest[i].value; i++)
        if (hl_loops_iteration(loops, loop, commonest[i], &iteration, &err) == HL_OK)
            json_array_append_new(rows, hl_json_iteration(loop, &iteration));
    free(iteration.steps.items);
    return rows;
}

json_t *hl_json_loop(const hl_loop_profile *found, const hl_loop *loop, hl_symbols *symbols)
{
    const hl_trips *trips = &loop->trips;
    uint64_t total = found->counts.total.insns;
    const hl_iteration_figures *figures = &loop->iterations;
    json_t *row = json_object();
    HL_SET_FIELDS(row, LOOP);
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
            hl_code_filter_passes_loop(filter, symbols, loop))
            json_array_append_new(list, hl_json_loop(found, loop, symbols));
    }
    for (size_t i = 0; i < json_array_size(spins) && (!top || json_array_size(rows) < top); i++)
        json_array_append(rows, json_array_get(spins, i));
    json_decref(spins);
    json_t *result = json_object();
    HL_SET_FIELDS(result, LOOPS);
    return result;
}

json_t *hl_json_join_loops(const json_t *results, uint64_t top)
{
    json_t *sum = hl_json_sum(results), *rows = json_object_get(sum, "loops");
    uint64_t total = hl_json_count_at(sum, "instructions");
    hl_json_rank(rows, "instructions", NULL, top);
    hl_json_set_shares(rows, "share", "instructions", total);
    hl_json_set_shares(rows, "inclusive_share", "inclusive", total);
    hl_json_set_shares(sum, "coverage", "loop_instructions", total);
    return sum;
}
