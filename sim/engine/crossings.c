/*
 * The table tells of each count that it raises. Counts also fall, by eviction, halving and ageing,
 * so a running sum for a loop is only an upper bound. When that reaches the threshold, the sum is
 * taken afresh from the entries. If the table drains, software keeps what leaves it, so nothing
 * falls.
 */
#include "sim/engine/crossings.h"

#include <stdlib.h>

#include "models/detector/detector.h"

/* What one key adds to one path's or loop's estimate. */
typedef struct share {
    double factor;         /* times its own estimate */
    uint64_t counted;      /* its estimate, as the sum has it */
    const hl_entry *entry; /* where it was last raised; NULL before that */
    uint32_t key, sum;     /* their numbers */
    uint32_t next_of_key, next_of_sum;
} share;

typedef struct sum {
    double bound;
    uint32_t first_share;
} sum;

typedef struct watch {
    const hl_crossing_request *request;
    hl_crossing *crossings;
    size_t waiting;
    HL_ARRAY(sum) sums;             /* by crossing */
    HL_ARRAY(uint32_t) sum_of_loop; /* by the loop's number, plus one; else 0 */
    hl_numbering keys;
    HL_ARRAY(uint32_t) first_share; /* by key */
    HL_ARRAY(share) shares;
    hl_loop_parts parts; /* of the latest new key */
    bool out_of_memory;
} watch;

static hl_triple triple_of(const hl_key *key)
{
    return (hl_triple){key->head, key->signature, key->folded};
}

static bool add_share(watch *w, uint32_t key, uint32_t to, double factor)
{
    share added = {factor, .key = key, .sum = to, .next_of_key = w->first_share.items[key],
                   .next_of_sum = w->sums.items[to].first_share};
    w->first_share.items[key] = w->sums.items[to].first_share = (uint32_t)w->shares.count;
    return hl_array_push(&w->shares, added);
}

static bool add_loop_shares(watch *w, const hl_key *key, uint32_t number)
{
    const hl_crossing_request *request = w->request;
    hl_spelled_table table = hl_spelled_table_for(request->config);
    hl_detection alone = {.entries = &(hl_entry){*key, .count = 1}, .entry_count = 1, .unit = 1};
    w->parts.count = 0;
    bool fits = hl_speller_spell(request->speller, &alone, &table) &&
                hl_naming_list_parts(request->naming, request->code, &table, &w->parts);
    for (size_t i = 0; fits && i < w->parts.count; i++) {
        hl_loop_part part = w->parts.items[i];
        if (part.loop < w->sum_of_loop.count && w->sum_of_loop.items[part.loop])
            fits = add_share(w, number, w->sum_of_loop.items[part.loop] - 1, part.weight);
    }
    hl_spelled_table_free(&table);
    return fits;
}

static bool number_key(watch *w, const hl_key *key, uint32_t *number)
{
    return hl_numbering_find(&w->keys, triple_of(key), number) ||
           (hl_numbering_add(&w->keys, triple_of(key), number) &&
            hl_array_push(&w->first_share, HL_NONE) &&
            (!w->sum_of_loop.count || add_loop_shares(w, key, *number)));
}

static uint64_t estimate_of(const watch *w, const share *of, unsigned scale)
{
    hl_triple key = w->keys.keys.items[of->key];
    bool is_there =
        of->entry && hl_key_equals(&of->entry->key, &(hl_key){key.a, key.b, key.c != 0});
    return is_there ? (of->entry->count << scale) * hl_config_unit(w->request->config) : 0;
}

static double recount(watch *w, const sum *which, unsigned scale)
{
    double total = 0;
    for (uint32_t i = which->first_share; i != HL_NONE; i = w->shares.items[i].next_of_sum) {
        share *each = &w->shares.items[i];
        each->counted = estimate_of(w, each, scale);
        total += each->factor * (double)each->counted;
    }
    return total;
}

/* Returns whether the sum has reached the threshold. */
static bool raise_share(watch *w, share *raised, const hl_raise *raise)
{
    const hl_config *config = w->request->config;
    double threshold = (double)w->request->threshold;
    sum *to = &w->sums.items[raised->sum];
    if (hl_config_is_summed(config)) {
        to->bound += raised->factor * (double)(raise->step * hl_config_unit(config));
    } else {
        double before = (double)raised->counted;
        raised->entry = raise->entry;
        raised->counted = estimate_of(w, raised, raise->scale);
        to->bound += raised->factor * ((double)raised->counted - before);
        if (to->bound >= threshold)
            to->bound = recount(w, to, raise->scale);
    }
    return to->bound >= threshold;
}

static void on_raise(void *context, const hl_raise *raise)
{
    watch *w = context;
    uint32_t key;
    w->out_of_memory = w->out_of_memory || !number_key(w, &raise->entry->key, &key);
    if (w->out_of_memory)
        return;
    for (uint32_t i = w->first_share.items[key]; i != HL_NONE; i = w->shares.items[i].next_of_key) {
        share *each = &w->shares.items[i];
        hl_crossing *crossing = &w->crossings[each->sum];
        if (!crossing->has_crossed && raise_share(w, each, raise)) {
            crossing->has_crossed = true;
            crossing->at = raise->time;
            w->waiting--;
        }
    }
}

static bool start_watching(watch *w)
{
    for (size_t i = 0; i < w->waiting; i++) {
        const hl_named_loop *named = w->crossings[i].loop;
        w->crossings[i].has_crossed = false;
        if (!hl_array_push(&w->sums, (sum){.first_share = HL_NONE}) ||
            (named && !hl_array_extend(&w->sum_of_loop, (size_t)named->loop->number + 1)))
            return false;
        if (named)
            w->sum_of_loop.items[named->loop->number] = (uint32_t)i + 1;
    }
    for (uint32_t i = 0, key; i < w->waiting; i++)
        if (!w->crossings[i].loop &&
            (!number_key(w, &w->crossings[i].key, &key) || !add_share(w, key, i, 1)))
            return false;
    return true;
}

static hl_status run(watch *w, hl_detector *detector, hl_error *err)
{
    hl_detector_watch_table(detector, (hl_observer){.on_raise = on_raise, .context = w});
    hl_reader_rewind(w->request->reader);
    hl_status status = HL_OK;
    for (hl_batch batch; w->waiting && !w->out_of_memory &&
                         (status = hl_reader_next(w->request->reader, &batch, err)) == HL_OK;)
        HL_TRY(hl_detector_add(detector, &batch, err));
    return w->out_of_memory ? hl_fail_memory(err) : status == HL_END ? HL_OK : status;
}

hl_status hl_crossings_find(hl_crossing *crossings, size_t count,
                            const hl_crossing_request *request, hl_error *err)
{
    watch w = {.request = request, .crossings = crossings, .waiting = count};
    hl_detector *detector;
    HL_TRY(hl_detector_create(&detector, request->config, err));
    hl_status status = start_watching(&w) ? run(&w, detector, err) : hl_fail_memory(err);
    hl_detector_free(detector);
    free(w.sums.items);
    free(w.sum_of_loop.items);
    hl_numbering_free(&w.keys);
    free(w.first_share.items);
    free(w.shares.items);
    free(w.parts.items);
    return status;
}
