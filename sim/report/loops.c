/* The fields of loops, their trip counts and their commonest iterations. */
#include "sim/report/loops.h"

#include "sim/paths/spinning.h"
#include "sim/report/field_table.h"
#include "sim/report/paths.h"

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
    F(place,   GROUP(hl_place_fields), CSV, NOT_IN_JSON)
HL_FIELDS(hl_trip_bucket_fields, TRIP_BUCKET, .name = "TripBucket",
          .csv = "*, -module, -offset, complete");

#define ITERATION(F) \
    F(outcomes, TEXT,  JSON, hl_json_owned_text(hl_loops_outcomes(loops, loop->top[i]))) \
    F(count,    COUNT, JSON, loop->top[i]->count)
static HL_FIELDS(iteration_fields, ITERATION, .name = "Iteration");

#define LOOP(F) \
    F(head,                ADDRESS, CSV,                      loop->head) \
    F(instructions,        COUNT,   CSV,                      loop->instructions) \
    F(share,               SHARE, CSV SHOW(1, NULL), hl_json_share(loop->instructions, total)) \
    F(inclusive,           COUNT,   CSV,                      loop->inclusive) \
    F(inclusive_share,     SHARE, CSV SHOW(2, "inclusive"), hl_json_share(loop->inclusive, total)) \
    F(entries,             COUNT,   CSV SHOW(3, NULL),        trips->entries) \
    F(trips,               COUNT,   CSV,                      trips->total) \
    F(min_trips,           COUNT,   CSV,                      trips->least) \
    F(mean_trips,          MEAN, CSV SHOW(4, "trips"), \
      hl_json_share(trips->total, trips->entries)) \
    F(max_trips,           COUNT,   CSV SHOW(5, "most"),      trips->most) \
    F(histogram,           LIST(hl_trip_bucket_fields), JSON, list_buckets(trips)) \
    F(iterations,          COUNT,   CSV,                      loop->iterations) \
    F(distinct_iterations, COUNT,   CSV,                      loop->distinct) \
    F(top_one,             SHARE, CSV SHOW(6, "top 1"), hl_json_share(top_one, loop->iterations)) \
    F(top_two,             SHARE, CSV SHOW(7, "top 2"), hl_json_share(top_two, loop->iterations)) \
    F(entropy,             MEAN,    CSV SHOW(8, NULL),        loop->entropy) \
    F(repeat,              SHARE, CSV SHOW(9, NULL), \
      IF(loop->successors, hl_json_share(loop->repeats, loop->successors))) \
    F(top_iterations,      LIST(iteration_fields), JSON, list_top_iterations(found->loops, loop)) \
    F(waiting,             FLAG, CSV, hl_loop_spins(found->loops, loop, symbols)) \
    F(place,               GROUP(hl_place_fields), CSV SHOW(10, NULL), \
      hl_json_add_place(row, symbols, loop->head, loop->seen_at))
HL_FIELDS(hl_loop_fields, LOOP, .name = "Loop", .csv = "*, complete, waiting");

#define LOOPS(F) \
    F(instructions,         COUNT, JSON, total) \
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

static json_t *list_top_iterations(const hl_loops *loops, const hl_loop *loop)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < HL_LENGTH(loop->top) && loop->top[i]; i++)
        HL_SET_FIELDS(hl_json_new_row(rows), ITERATION);
    return rows;
}

json_t *hl_json_loop(const hl_loop_profile *found, const hl_loop *loop, hl_symbols *symbols)
{
    const hl_trips *trips = &loop->trips;
    uint64_t total = found->counts.total.insns;
    uint64_t top_one = loop->top[0]->count;
    uint64_t top_two = top_one + (loop->top[1] ? loop->top[1]->count : 0);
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
            hl_code_filter_passes(filter, symbols, loop->head, loop->seen_at))
            json_array_append_new(list, hl_json_loop(found, loop, symbols));
    }
    for (size_t i = 0; i < json_array_size(spins) && (!top || json_array_size(rows) < top); i++)
        json_array_append(rows, json_array_get(spins, i));
    json_decref(spins);
    json_t *result = json_object();
    HL_SET_FIELDS(result, LOOPS);
    return result;
}
