/*
 * Runs the detector's model beside the exact profile, stops both at the end of each column, and
 * scores the table there. The overlap is the sum, over its entries, of the lesser of the estimated
 * and the true share: estimates of 75% and 25% for paths that truly have 50% and 30% give 0.50 +
 * 0.25.
 *
 * Ranking all paths at every stop would take longer than the run. So true weights are updated as
 * paths end, and only the keys in the table are looked up.
 */
#include "sim/viewer/timeline/history.h"

#include <math.h>
#include <stdlib.h>

#include "common/numbering.h"
#include "models/detector/detector.h"
#include "models/score/truth.h"

typedef struct weights {
    uint64_t so_far, recent;
} weights;

typedef struct true_path {
    weights weights;
    size_t stop;    /* `recent` is stale unless this equals the tracker's */
    uint32_t alias; /* the previous path with its key, plus one */
    bool counts;    /* for this configuration */
} true_path;

typedef struct hl_history_state {
    hl_history *history;
    hl_profile *own_profile; /* stays empty if the caller replays the trace */
    hl_detector *detector;
    size_t stop; /* the edge that comes next */
    hl_epoch open;
    weights total;
    HL_ARRAY(true_path) paths; /* as in the profile */
    hl_numbering keys;
    HL_ARRAY(uint32_t) newest; /* by key: the latest path with it, plus one */
} tracker;

static hl_triple triple_of(hl_key key)
{
    return (hl_triple){key.head, key.signature, key.folded};
}

static bool index_new_paths(tracker *t)
{
    size_t count;
    const hl_path *paths = hl_profile_paths(t->history->profile, &count);
    while (t->paths.count < count) {
        const hl_path *path = &paths[t->paths.count];
        hl_triple key = triple_of(hl_truth_key(t->history->profile, path, t->history->config));
        uint32_t number;
        if (!hl_numbering_get(&t->keys, key, &number) ||
            !hl_array_extend(&t->newest, (size_t)number + 1) ||
            !hl_array_push(&t->paths,
                           (true_path){.alias = t->newest.items[number],
                                       .counts = path->closed || !t->history->config->closed_only}))
            return false;
        t->newest.items[number] = (uint32_t)t->paths.count;
    }
    return true;
}

static void add_weight(tracker *t, const hl_execution *execution)
{
    true_path *path = &t->paths.items[execution->path];
    uint64_t weight = t->history->config->weight == HL_WEIGHT_COUNT ? 1 : execution->instructions;
    weight *= path->counts;
    if (path->stop != t->stop)
        path->weights.recent = 0;
    path->stop = t->stop;
    path->weights = (weights){path->weights.so_far + weight, path->weights.recent + weight};
    t->total = (weights){t->total.so_far + weight, t->total.recent + weight};
}

/* Of the paths that share a key, the heaviest gets the credit. *path_number is the heaviest so far.
 */
static weights true_weights_of(const tracker *t, hl_key key, uint32_t *path_number)
{
    weights best = {0};
    uint32_t number;
    uint32_t each =
        hl_numbering_find(&t->keys, triple_of(key), &number) ? t->newest.items[number] : 0;
    for (; each; each = t->paths.items[each - 1].alias) {
        const true_path *path = &t->paths.items[each - 1];
        if (path->weights.so_far > best.so_far) {
            best.so_far = path->weights.so_far;
            *path_number = each;
        }
        if (path->stop == t->stop && path->weights.recent > best.recent)
            best.recent = path->weights.recent;
    }
    return best;
}

static void offer_top_entry(hl_epoch *epoch, hl_top_entry top_entry)
{
    size_t at = epoch->top_count;
    for (; at && epoch->top_entries[at - 1].estimate < top_entry.estimate; at--)
        if (at < HL_TOP_ENTRIES)
            epoch->top_entries[at] = epoch->top_entries[at - 1];
    if (at < HL_TOP_ENTRIES)
        epoch->top_entries[at] = top_entry;
    epoch->top_count += epoch->top_count < HL_TOP_ENTRIES;
}

static double share(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static void score(const tracker *t, const hl_detection *found, hl_epoch *epoch)
{
    uint64_t estimated = 0;
    for (size_t i = 0; i < found->entry_count; i++)
        estimated += hl_detection_estimate(found, i);
    epoch->overlap = t->total.so_far ? 0 : NAN;
    epoch->recent_overlap = t->total.recent ? 0 : NAN;
    for (size_t i = 0; i < found->entry_count; i++) {
        if (!found->entries[i].count)
            continue;
        hl_top_entry entry = {.estimate = hl_detection_estimate(found, i)};
        weights truth = true_weights_of(t, found->entries[i].key, &entry.path_number);
        double detected = share(entry.estimate, estimated);
        entry.share = share(truth.so_far, t->total.so_far);
        epoch->overlap += fmin(detected, entry.share);
        epoch->recent_overlap += fmin(detected, share(truth.recent, t->total.recent));
        offer_top_entry(epoch, entry);
    }
}

/* These are of the table itself, even if it drains and the scores are of the sum. */
static void draw_tiles(hl_detection table, uint64_t column_start, hl_epoch *epoch)
{
    uint64_t highest = 0;
    for (size_t i = 0; i < table.entry_count; i++) {
        highest = table.entries[i].count > highest ? table.entries[i].count : highest;
        epoch->used += table.entries[i].count != 0;
    }
    unsigned most = hl_bits_for(highest);
    for (size_t i = 0; i < table.entry_count && i < HL_MAX_TILES; i++) {
        const hl_entry *entry = &table.entries[i];
        unsigned level = most ? 8 * hl_bits_for(entry->count) / most : 8;
        const char *marks = entry->since > column_start ? "abcdefghi" : "123456789";
        epoch->tiles[i] = *(entry->count ? &marks[level] : "0");
    }
}

/* The stop at the grid's start ends no column. */
static bool close_column(tracker *t)
{
    if (t->stop) {
        hl_detection found = hl_detector_read(t->detector);
        score(t, &found, &t->open);
        draw_tiles(hl_detection_table(&found), hl_time_grid_edge(t->history->grid, t->stop - 1),
                   &t->open);
        if (!hl_array_push(&t->history->epochs, t->open))
            return false;
    }
    t->open = (hl_epoch){0};
    t->total.recent = 0;
    t->stop++;
    return true;
}

/* Takes the runs that end in the open column off the front. `time` is where they start, and end. */
static hl_batch take_column(const tracker *t, hl_batch *rest, uint64_t *time, uint64_t rest_end)
{
    uint64_t edge = hl_time_grid_edge(t->history->grid, t->stop);
    size_t count = 0;
    if (rest_end <= edge) {
        count = rest->length;
        *time = rest_end;
    }
    for (; count < rest->length && *time + rest->runs[rest->order[count]].insns <= edge; count++)
        *time += rest->runs[rest->order[count]].insns;
    return hl_batch_take(rest, count);
}

hl_status hl_history_take(hl_history *history, const hl_replay_chunk *chunk, hl_error *err)
{
    tracker *t = history->tracker;
    history->profile = chunk->profile;
    if (!index_new_paths(t))
        return hl_fail_memory(err);
    const hl_execution *next = chunk->executions, *past = next + chunk->execution_count;
    uint64_t time = chunk->from;
    for (hl_batch rest = *chunk->batch; rest.length;) {
        hl_batch piece = take_column(t, &rest, &time, chunk->to);
        uint64_t lost = hl_detector_lost(t->detector);
        for (; piece.length && next < past && next->ended_at <= time; next++)
            add_weight(t, next);
        if (piece.length)
            HL_TRY(hl_detector_add(t->detector, &piece, err));
        t->open.drops += hl_detector_lost(t->detector) - lost;
        if (rest.length && !close_column(t))
            return hl_fail_memory(err);
    }
    return HL_OK;
}

static hl_status take(void *history, const hl_replay_chunk *chunk, hl_error *err)
{
    return hl_history_take(history, chunk, err);
}

static void count_event(void *context, hl_path_event event, const hl_key *key, uint64_t weight)
{
    (void)key;
    (void)weight;
    hl_epoch *open = context;
    open->admissions += event == HL_ADMITTED;
    open->evictions += event == HL_EVICTED;
    open->drops += event == HL_DROPPED;
}

hl_status hl_history_start(hl_history *history, const hl_config *config, hl_time_grid grid,
                           hl_error *err)
{
    tracker *t = malloc(sizeof *t);
    *history = (hl_history){.grid = grid, .config = config, .tracker = t};
    if (!t)
        return hl_fail_memory(err);
    *t = (tracker){.history = history};
    HL_TRY(hl_profile_create_under(&t->own_profile, hl_config_path_rule(config), err));
    history->profile = t->own_profile;
    HL_TRY(hl_detector_create(&t->detector, config, err));
    hl_detector_watch_table(t->detector,
                            (hl_observer){.on_event = count_event, .context = &t->open});
    return HL_OK;
}

hl_status hl_history_add(hl_history *history, const hl_batch *batch, hl_error *err)
{
    hl_replay replay = {history->tracker->own_profile, take, history};
    return hl_replay_add(&replay, batch, err);
}

hl_status hl_history_finish(hl_history *history, hl_error *err)
{
    while (history->epochs.count < history->grid.columns)
        if (!close_column(history->tracker))
            return hl_fail_memory(err);
    return HL_OK;
}

void hl_history_free(hl_history *history)
{
    tracker *t = history->tracker;
    if (t) {
        hl_profile_free(t->own_profile);
        hl_detector_free(t->detector);
        free(t->paths.items);
        hl_numbering_free(&t->keys);
        free(t->newest.items);
    }
    free(t);
    free(history->epochs.items);
    *history = (hl_history){0};
}
