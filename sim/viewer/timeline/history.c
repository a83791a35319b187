/*
 * Runs the model beside the exact profile, and stops both at each edge of the ruler. Building the
 * whole truth at every stop would take longer than the run, so true weights are kept up to date as
 * paths end, and only the keys in the table are looked up.
 */
#include "sim/viewer/timeline/history.h"

#include <math.h>
#include <stdlib.h>

#include "common/numbering.h"
#include "models/detector/detector.h"
#include "models/score/truth.h"
#include "sim/viewer/timeline/replay.h"

typedef struct weights {
    uint64_t ever, recent;
} weights;

typedef struct true_path {
    weights weights;
    size_t stop;    /* `recent` holds only if this is the watcher's */
    uint32_t alias; /* the previous path with its key, plus one */
    bool counts;    /* for this configuration */
} true_path;

typedef struct hl_watcher {
    hl_history *history;
    const hl_config *config;
    hl_detector *detector;
    size_t stop; /* the edge that comes next */
    hl_epoch open;
    weights total;
    HL_ARRAY(true_path) paths; /* as in the profile */
    hl_numbering keys;
    HL_ARRAY(uint32_t) newest; /* by key: the latest path with it, plus one */
} watcher;

static hl_triple triple_of(hl_key key)
{
    return (hl_triple){key.head, key.signature, key.folded};
}

static bool learn_new_paths(watcher *w)
{
    size_t count;
    const hl_path *paths = hl_profile_paths(w->history->profile, &count);
    while (w->paths.count < count) {
        const hl_path *path = &paths[w->paths.count];
        hl_triple key = triple_of(hl_truth_key(w->history->profile, path, w->config));
        uint32_t number;
        if (!hl_numbering_get(&w->keys, key, &number) ||
            !hl_array_extend(&w->newest, (size_t)number + 1) ||
            !hl_array_push(&w->paths,
                           (true_path){.alias = w->newest.items[number],
                                       .counts = path->closed || !w->config->closed_only}))
            return false;
        w->newest.items[number] = (uint32_t)w->paths.count;
    }
    return true;
}

static void weigh(watcher *w, const hl_execution *execution)
{
    true_path *path = &w->paths.items[execution->path];
    uint64_t weight = w->config->weight == HL_WEIGHT_COUNT ? 1 : execution->instructions;
    weight *= path->counts;
    if (path->stop != w->stop)
        path->weights.recent = 0;
    path->stop = w->stop;
    path->weights = (weights){path->weights.ever + weight, path->weights.recent + weight};
    w->total = (weights){w->total.ever + weight, w->total.recent + weight};
}

/* Of the paths that share a key, the heaviest gets the credit. *place is the heaviest ever. */
static weights credit(const watcher *w, hl_key key, uint32_t *place)
{
    weights best = {0};
    uint32_t number;
    uint32_t each =
        hl_numbering_find(&w->keys, triple_of(key), &number) ? w->newest.items[number] : 0;
    for (; each; each = w->paths.items[each - 1].alias) {
        const true_path *path = &w->paths.items[each - 1];
        if (path->weights.ever > best.ever) {
            best.ever = path->weights.ever;
            *place = each;
        }
        if (path->stop == w->stop && path->weights.recent > best.recent)
            best.recent = path->weights.recent;
    }
    return best;
}

static void offer_leader(hl_epoch *epoch, hl_leader leader)
{
    size_t at = epoch->leader_count;
    for (; at && epoch->leaders[at - 1].estimate < leader.estimate; at--)
        if (at < HL_LEADERS)
            epoch->leaders[at] = epoch->leaders[at - 1];
    if (at < HL_LEADERS)
        epoch->leaders[at] = leader;
    epoch->leader_count += epoch->leader_count < HL_LEADERS;
}

static double share(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static void score(const watcher *w, const hl_detection *found, hl_epoch *epoch)
{
    uint64_t estimated = 0;
    for (size_t i = 0; i < found->entry_count; i++)
        estimated += hl_detection_estimate(found, i);
    epoch->overlap = w->total.ever ? 0 : NAN;
    epoch->recent_overlap = w->total.recent ? 0 : NAN;
    for (uint32_t i = 0; i < found->entry_count; i++) {
        if (!found->entries[i].count)
            continue;
        hl_leader entry = {.entry = i, .estimate = hl_detection_estimate(found, i)};
        weights truth = credit(w, found->entries[i].key, &entry.place);
        entry.share = share(entry.estimate, estimated);
        entry.true_share = share(truth.ever, w->total.ever);
        epoch->overlap += fmin(entry.share, entry.true_share);
        epoch->recent_overlap += fmin(entry.share, share(truth.recent, w->total.recent));
        epoch->used++;
        offer_leader(epoch, entry);
    }
}

static void sketch(const hl_detection *found, uint64_t column_start, hl_epoch *epoch)
{
    unsigned most = hl_bits_for(found->entries[epoch->leaders[0].entry].count);
    for (size_t i = 0; i < found->entry_count && i < HL_MAX_SKETCH; i++) {
        const hl_entry *entry = &found->entries[i];
        unsigned level = most ? 8 * hl_bits_for(entry->count) / most : 8;
        const char *marks = entry->since > column_start ? "abcdefghi" : "123456789";
        epoch->sketch[i] = *(entry->count ? &marks[level] : "0");
    }
}

/* The stop at the ruler's start ends no column. */
static bool pass_stop(watcher *w)
{
    if (w->stop) {
        hl_detection found = hl_detector_read(w->detector);
        score(w, &found, &w->open);
        sketch(&found, hl_ruler_edge(w->history->ruler, w->stop - 1), &w->open);
        if (!hl_array_push(&w->history->epochs, w->open))
            return false;
    }
    w->open = (hl_epoch){0};
    w->total.recent = 0;
    w->stop++;
    return true;
}

static uint64_t next_stop(void *context, uint64_t after)
{
    hl_ruler ruler = ((const watcher *)context)->history->ruler;
    return after <= ruler.from ? ruler.from
                               : hl_ruler_edge(ruler, (after - ruler.from - 1) / ruler.step + 1);
}

static hl_status take(void *context, const hl_passage *passage, hl_error *err)
{
    watcher *w = context;
    while (passage->to > hl_ruler_edge(w->history->ruler, w->stop))
        if (!pass_stop(w))
            return hl_fail_memory(err);
    if (!learn_new_paths(w))
        return hl_fail_memory(err);
    for (size_t i = 0; i < passage->execution_count; i++)
        weigh(w, &passage->executions[i]);
    return hl_detector_add(w->detector, passage->batch, err);
}

static void see(void *context, hl_path_event event, const hl_key *key, uint64_t weight)
{
    (void)key;
    (void)weight;
    hl_epoch *open = context;
    open->admissions += event == HL_ADMITTED;
    open->evictions += event == HL_EVICTED;
    open->drops += event == HL_DROPPED;
}

hl_status hl_history_start(hl_history *history, const hl_config *config, hl_ruler ruler,
                           hl_error *err)
{
    watcher *w = malloc(sizeof *w);
    *history = (hl_history){.ruler = ruler, .watcher = w};
    if (!w)
        return hl_fail_memory(err);
    *w = (watcher){.history = history, .config = config};
    HL_TRY(hl_profile_create(&history->profile, err));
    HL_TRY(hl_detector_create(&w->detector, config, err));
    hl_detector_watch_table(w->detector, (hl_observer){see, &w->open});
    return HL_OK;
}

hl_status hl_history_add(hl_history *history, const hl_batch *batch, hl_error *err)
{
    hl_replay replay = {history->profile, next_stop, take, history->watcher};
    return hl_replay_add(&replay, batch, err);
}

hl_status hl_history_finish(hl_history *history, hl_error *err)
{
    while (history->epochs.count < history->ruler.columns)
        if (!pass_stop(history->watcher))
            return hl_fail_memory(err);
    return HL_OK;
}

void hl_history_free(hl_history *history)
{
    watcher *w = history->watcher;
    if (w) {
        hl_detector_free(w->detector);
        free(w->paths.items);
        hl_numbering_free(&w->keys);
        free(w->newest.items);
    }
    free(w);
    hl_profile_free(history->profile);
    free(history->epochs.items);
    *history = (hl_history){0};
}
