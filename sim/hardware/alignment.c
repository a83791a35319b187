/*
 * A dump says how many branches the block saw, but not which. So a stretch of that many slides
 * along the trace, gaining paths at its front and losing them at its back:
 *
 *     trace     start-up | what the block watched | the driver prints the dump
 *     stretch        [back ................ front] -->
 *
 * A place is possible if the stretch holds as many paths as the block formed. Of those, the one
 * wins that accounts for most of the table. It does not fit if the trace as a whole accounts for
 * clearly more, as when the block was stopped and started again.
 */
#include "sim/hardware/alignment.h"

#include <stdlib.h>

#include "common/numbering.h"
#include "common/text.h"
#include "sim/hardware/formed_paths.h"

enum {
    EDGE = 16,             /* branches or paths that starting and stopping the block may add */
    BRANCH_SLACK = 100,    /* one branch in so many may be missing or extra */
    PATH_SLACK = 1000,     /* likewise of paths, where a stretch is sought */
    ACCOUNTED_PERCENT = 95 /* of what the whole trace accounts for; estimates have noise */
};

/* The weight of one of the table's keys. */
typedef struct weights {
    uint64_t estimate, in_stretch, in_trace;
} weights;

typedef struct place {
    uint64_t start;     /* branches before it */
    uint64_t accounted; /* the sum over keys of the lesser of `estimate` and `in_stretch` */
    uint64_t path_error;
} place;

typedef struct search {
    const hl_table_dump *dump;
    const char *trace;
    const hl_window *window;
    hl_range_filter range;
    hl_shortener shortener;
    hl_numbering keys;
    HL_ARRAY(weights) weights; /* by the key's number */
    hl_formed_paths front, back;
    uint64_t paths; /* in the stretch */
    place now, best;
} search;

static uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t distance(uint64_t a, uint64_t b)
{
    return a < b ? b - a : a - b;
}

/* The block's count with the high bits that bring it nearest to ours, if it may have lost them. */
static uint64_t unwrap(const hl_table_dump *dump, uint64_t count, uint64_t ours)
{
    uint64_t laps = dump->wrapped && ours > count ? (ours - count + (UINT64_C(1) << 31)) >> 32 : 0;
    return count + (laps << 32);
}

static hl_triple triple_of(const hl_key *key)
{
    return (hl_triple){key->head, key->signature, key->folded};
}

static hl_status list_keys(search *s, hl_error *err)
{
    hl_detection table = hl_table_dump_detection(s->dump);
    for (size_t i = 0; i < table.entry_count; i++) {
        uint32_t number;
        if (!table.entries[i].count)
            continue;
        if (!hl_numbering_get(&s->keys, triple_of(&table.entries[i].key), &number) ||
            !hl_array_extend(&s->weights, s->keys.keys.count))
            return hl_fail_memory(err);
        s->weights.items[number].estimate += hl_detection_estimate(&table, i);
    }
    hl_shortener_init(&s->shortener);
    return HL_OK;
}

/* Takes the present path of the front into the stretch, or that of the back out of it. */
static hl_status pass_path(search *s, hl_formed_paths *end, hl_error *err)
{
    bool enters = end == &s->front;
    hl_key key = hl_shortener_apply(&s->shortener, &end->path->key, s->dump->config.key_bits);
    uint32_t number;
    if (hl_numbering_find(&s->keys, triple_of(&key), &number)) {
        weights *of_key = &s->weights.items[number];
        s->now.accounted -= lesser(of_key->estimate, of_key->in_stretch);
        of_key->in_stretch += enters ? end->path->weight : -end->path->weight;
        of_key->in_trace += enters ? end->path->weight : 0;
        s->now.accounted += lesser(of_key->estimate, of_key->in_stretch);
    }
    s->paths = enters ? s->paths + 1 : s->paths - 1;
    return hl_formed_paths_next(end, err);
}

static hl_status pass_paths(search *s, hl_formed_paths *end, uint64_t branches, hl_error *err)
{
    while (end->path && end->branches <= branches)
        HL_TRY(pass_path(s, end, err));
    return HL_OK;
}

/*
 * The block misses the path that was open when it started, so one more is no error. It may also
 * miss one for each frame that it did not see pushed. Of equal places the first stays, since it
 * holds the branch that opens the block's first path.
 */
static void judge_place(search *s)
{
    uint64_t formed = unwrap(s->dump, s->dump->paths, s->paths);
    s->now.path_error = distance(s->paths, formed) - (s->paths > formed);
    if (s->now.path_error > EDGE + s->dump->config.stack_depth + formed / PATH_SLACK)
        return;
    if (s->now.accounted > s->best.accounted ||
        (s->now.accounted == s->best.accounted && s->now.path_error < s->best.path_error))
        s->best = s->now;
}

/* Only the places where a path enters or leaves can differ. */
static hl_status slide(search *s, uint64_t length, uint64_t last_start, hl_error *err)
{
    s->best.path_error = UINT64_MAX;
    while (s->now.start <= last_start) {
        HL_TRY(pass_paths(s, &s->front, s->now.start + length, err));
        HL_TRY(pass_paths(s, &s->back, s->now.start, err));
        judge_place(s);
        s->now.start = lesser(s->front.path ? s->front.branches - length : UINT64_MAX,
                              s->back.path ? s->back.branches : UINT64_MAX);
    }
    return pass_paths(s, &s->front, UINT64_MAX, err);
}

static bool best_fits(const search *s)
{
    uint64_t by_trace = 0;
    for (size_t i = 0; i < s->weights.count; i++)
        by_trace += lesser(s->weights.items[i].estimate, s->weights.items[i].in_trace);
    return s->best.path_error != UINT64_MAX && (by_trace || !s->weights.count) &&
           (double)s->best.accounted * 100 >= (double)by_trace * ACCOUNTED_PERCENT;
}

static hl_status open_paths(search *s, hl_formed_paths *paths, hl_error *err)
{
    hl_formed_paths_close(paths);
    HL_TRY(hl_formed_paths_open(paths, s->trace, s->window, &s->dump->config,
                                s->dump->ranged ? &s->range : NULL, err));
    return hl_formed_paths_next(paths, err);
}

/* Sets *number to that, in the whole trace and from 1, of the nth branch to reach the block. */
static hl_status locate(search *s, uint64_t nth, uint64_t *number, hl_error *err)
{
    hl_reader *reader = s->front.reader;
    hl_reader_rewind(reader);
    for (hl_batch batch;;) {
        HL_TRY(hl_reader_next(reader, &batch, err));
        *number = batch.start.branches;
        for (size_t i = 0; i < batch.length; i++) {
            const hl_run *run = &batch.runs[batch.order[i]];
            for (uint32_t j = 0; j < run->count; j++) {
                ++*number;
                nth -= !s->dump->ranged || hl_range_filter_passes(&s->range, &run->branches[j]);
                if (!nth)
                    return HL_OK;
            }
        }
    }
}

static hl_status narrow_to_best(search *s, hl_alignment *found, hl_error *err)
{
    found->before = s->best.start;
    found->after = found->inside - found->seen - found->before;
    found->inside = found->seen;
    if (found->before) {
        found->window = (hl_window){.by_branch = true, .thread = s->window->thread};
        HL_TRY(locate(s, found->before, &found->window.skip, err));
    }
    return locate(s, found->before + found->inside, &found->window.stop, err);
}

static void explain_misfit(const search *s, hl_alignment *found)
{
    hl_error_set(&found->misfit, "the block saw %s, but %s has %s%s",
                 hl_counted(found->seen, "branch").text, s->trace, hl_grouped(found->inside).text,
                 found->inside < found->seen ? "" : ", and no part of it fits the dump");
}

static hl_status align(search *s, hl_alignment *found, hl_error *err)
{
    HL_TRY(open_paths(s, &s->front, err));
    HL_TRY(hl_formed_paths_finish(&s->front, err));
    found->inside = s->front.branches;
    found->seen = unwrap(s->dump, s->dump->branches, found->inside);
    if (found->seen && found->inside > found->seen) {
        HL_TRY(list_keys(s, err));
        HL_TRY(open_paths(s, &s->front, err));
        HL_TRY(open_paths(s, &s->back, err));
        HL_TRY(slide(s, found->seen, found->inside - found->seen, err));
        if (best_fits(s))
            return narrow_to_best(s, found, err);
    }
    if (distance(found->inside, found->seen) > EDGE + found->seen / BRANCH_SLACK)
        explain_misfit(s, found);
    return HL_OK;
}

hl_status hl_align(hl_alignment *found, const hl_table_dump *dump, const char *trace,
                   const hl_window *window, hl_error *err)
{
    *found = (hl_alignment){.window = *window};
    if (dump->ranged && dump->first > dump->last)
        return hl_fail(err, "the block watched a range that the dump does not give, so it cannot "
                            "be scored; set it and dump through one hl_block");
    search s = {dump, trace, window, .range = {.first = dump->first, .last = dump->last}};
    hl_status status = align(&s, found, err);
    hl_formed_paths_close(&s.front);
    hl_formed_paths_close(&s.back);
    hl_numbering_free(&s.keys);
    free(s.weights.items);
    return status;
}
