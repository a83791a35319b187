/*
 * Replays a log of estimates. A loop's running sum follows only the rises, and so is an upper
 * bound. When that reaches the threshold, the sum is taken afresh, which also sheds rounding
 * errors.
 */
#include "sim/engine/crossings.h"

#include <stdlib.h>

#include "models/detector/detector.h"

enum {
    RUNS_PER_REPLAY = 4096 /* when the model runs again */
};

/* What one key adds to one path's or loop's estimate. */
typedef struct share {
    double factor;     /* times its own estimate */
    uint64_t counted;  /* its estimate, as the sum has it */
    uint32_t key, sum; /* their numbers */
    uint32_t next_of_key, next_of_sum;
} share;

typedef struct sum {
    double bound;
    uint32_t first_share;
} sum;

typedef struct key_state {
    uint64_t estimate;
    uint32_t first_share;
} key_state;

typedef struct replay {
    const hl_crossing_request *request;
    const hl_estimate_log *log;
    hl_crossing *crossings;
    size_t waiting;
    bool lacks_changes;             /* the log closed a key that a waiting sum still needs */
    HL_ARRAY(sum) sums;             /* by crossing */
    HL_ARRAY(uint32_t) sum_of_loop; /* by the loop's number, plus one; else 0 */
    hl_index sums_of_paths;         /* by key */
    HL_ARRAY(key_state) keys;       /* by their numbers in the log */
    HL_ARRAY(share) shares;
    hl_loop_parts parts; /* of the latest new key */
} replay;

static bool add_share(replay *r, uint32_t key, uint32_t to, double factor)
{
    share added = {factor, .key = key, .sum = to, .next_of_key = r->keys.items[key].first_share,
                   .next_of_sum = r->sums.items[to].first_share};
    r->keys.items[key].first_share = r->sums.items[to].first_share = (uint32_t)r->shares.count;
    return hl_array_push(&r->shares, added);
}

static bool add_loop_shares(replay *r, const hl_key *key, uint32_t number)
{
    const hl_crossing_request *request = r->request;
    hl_spelled_table table = hl_spelled_table_for(request->config);
    hl_detection alone = {.entries = &(hl_entry){*key, .count = 1}, .entry_count = 1, .unit = 1};
    r->parts.count = 0;
    bool fits = hl_speller_spell(request->speller, &alone, &table) &&
                hl_naming_list_parts(request->naming, request->code, &table, &r->parts);
    for (size_t i = 0; fits && i < r->parts.count; i++) {
        hl_loop_part part = r->parts.items[i];
        if (part.loop < r->sum_of_loop.count && r->sum_of_loop.items[part.loop])
            fits = add_share(r, number, r->sum_of_loop.items[part.loop] - 1, part.weight);
    }
    hl_spelled_table_free(&table);
    return fits;
}

static bool add_next_key(replay *r)
{
    uint32_t number = (uint32_t)r->keys.count, path;
    hl_key key = hl_estimate_log_key(r->log, number);
    if (!hl_array_push(&r->keys, (key_state){.first_share = HL_NONE}))
        return false;
    for (hl_probe probe = hl_index_probe(&r->sums_of_paths, hl_key_hash(&key));
         hl_probe_next(&probe, &path);)
        if (hl_key_equals(&r->crossings[path].key, &key) && !add_share(r, number, path, 1))
            return false;
    return !r->sum_of_loop.count || add_loop_shares(r, &key, number);
}

static double recount(replay *r, const sum *which)
{
    double total = 0;
    for (uint32_t i = which->first_share; i != HL_NONE; i = r->shares.items[i].next_of_sum) {
        share *each = &r->shares.items[i];
        each->counted = r->keys.items[each->key].estimate;
        total += each->factor * (double)each->counted;
    }
    return total;
}

/* Returns whether the sum has reached the threshold. */
static bool raise_share(replay *r, share *raised, uint64_t estimate)
{
    double threshold = (double)r->request->threshold;
    sum *to = &r->sums.items[raised->sum];
    to->bound += raised->factor * ((double)estimate - (double)raised->counted);
    raised->counted = estimate;
    if (to->bound >= threshold && !r->log->is_summed)
        to->bound = recount(r, to);
    return to->bound >= threshold;
}

static void apply(replay *r, const hl_estimate_change *change)
{
    key_state *key = &r->keys.items[change->key];
    key->estimate = change->estimate;
    if (!change->rises)
        return;
    for (uint32_t i = key->first_share; i != HL_NONE; i = r->shares.items[i].next_of_key) {
        share *each = &r->shares.items[i];
        hl_crossing *crossing = &r->crossings[each->sum];
        if (!crossing->has_crossed && raise_share(r, each, change->estimate)) {
            crossing->has_crossed = true;
            crossing->at = change->time;
            r->waiting--;
        }
    }
    for (uint32_t i = key->first_share; change->closes && i != HL_NONE;
         i = r->shares.items[i].next_of_key)
        r->lacks_changes |= !r->crossings[r->shares.items[i].sum].has_crossed;
}

static hl_status apply_log(replay *r, hl_error *err)
{
    for (size_t i = 0; i < r->log->changes.count && r->waiting && !r->lacks_changes; i++) {
        const hl_estimate_change *change = &r->log->changes.items[i];
        while (r->keys.count <= change->key)
            if (!add_next_key(r))
                return hl_fail_memory(err);
        apply(r, change);
    }
    return HL_OK;
}

static hl_status start(replay *r, hl_error *err)
{
    for (size_t i = 0; i < r->waiting; i++) {
        hl_crossing *crossing = &r->crossings[i];
        const hl_named_loop *named = crossing->loop;
        crossing->has_crossed = false;
        if (!hl_array_push(&r->sums, (sum){.first_share = HL_NONE}) ||
            !(named ? hl_array_extend(&r->sum_of_loop, (size_t)named->loop->number + 1)
                    : hl_index_add(&r->sums_of_paths, hl_key_hash(&crossing->key), i)))
            return hl_fail_memory(err);
        if (named)
            r->sum_of_loop.items[named->loop->number] = (uint32_t)i + 1;
    }
    return HL_OK;
}

static void free_replay(replay *r)
{
    free(r->sums.items);
    free(r->sum_of_loop.items);
    hl_index_free(&r->sums_of_paths);
    free(r->keys.items);
    free(r->shares.items);
    free(r->parts.items);
}

static hl_status run_and_replay(replay *r, hl_estimate_log *log, hl_detector *detector,
                                hl_error *err)
{
    hl_detector_watch_table(detector, hl_estimate_log_start_whole(log, r->request->config));
    hl_reader_rewind(r->request->reader);
    HL_TRY(start(r, err));
    for (hl_batch rest = {0}; r->waiting; log->changes.count = 0) {
        if (!rest.length)
            HL_TRY(hl_reader_next(r->request->reader, &rest, err));
        hl_batch slice = hl_batch_take(&rest, RUNS_PER_REPLAY);
        HL_TRY(hl_detector_add(detector, &slice, err));
        HL_TRY(log->is_complete ? apply_log(r, err) : hl_fail_memory(err));
    }
    return HL_OK;
}

static hl_status find_by_running(hl_crossing *crossings, size_t count,
                                 const hl_crossing_request *request, hl_error *err)
{
    hl_estimate_log log;
    replay r = {request, &log, crossings, .waiting = count};
    hl_detector *detector;
    HL_TRY(hl_detector_create(&detector, request->config, err));
    hl_status status = run_and_replay(&r, &log, detector, err);
    hl_detector_free(detector);
    hl_estimate_log_free(&log);
    free_replay(&r);
    return status == HL_END ? HL_OK : status;
}

hl_status hl_crossings_find(hl_crossing *crossings, size_t count,
                            const hl_crossing_request *request, hl_error *err)
{
    replay r = {request, request->log, crossings, .waiting = count};
    hl_status status = start(&r, err);
    if (status == HL_OK)
        status = apply_log(&r, err);
    bool is_settled = !r.waiting || (request->log->is_complete && !r.lacks_changes);
    free_replay(&r);
    return status != HL_OK || is_settled ? status : find_by_running(crossings, count, request, err);
}
