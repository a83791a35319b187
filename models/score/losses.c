/*
 * Adds up, for each key, how much of its weight reached each stage of the detector:
 *
 *     true -> without threads -> formed with an ample stack, and no branch lost
 *          -> formed with an ample stack -> formed -> passed -> not dropped -> stepped -> estimate
 *
 * Each arrow is a cause of loss. A path's lost overlap is shared among the causes in proportion to
 * the weight that went missing at each. Say a path ran 100 times, was formed 90 times, and has an
 * estimate of 60, having been admitted late. Then 10 of its missing 40, a quarter, go to stack
 * overflow and the rest to late admission.
 *
 * That needs no second run, whose random admissions would differ throughout.
 */
#include "models/score/losses.h"

#include <math.h>
#include <stdlib.h>

#include "models/config/keys.h"
#include "models/detector/detector.h"
#include "models/detector/front_end.h"
#include "models/detector/intake.h"
#include "models/detector/placement.h"

enum {
    SLICE = 4096
};

typedef struct key_weights {
    hl_key key;
    double with_every_branch;
    double more_with_ample_stack; /* than was formed */
    double seen[HL_PATH_EVENT_COUNT];
} key_weights;

struct hl_loss_tracker {
    hl_config config;
    hl_detector *detector;
    bool passes_all; /* that it forms, so HL_PASSED is not worth finding each key again for */
    hl_observer onlooker;
    hl_profile *unthreaded; /* starts afresh at a thread switch, as the former does */
    uint32_t thread;        /* of the latest batch; 0 before the first */
    bool has_switched;      /* if not, `unthreaded` would be the truth, and stays empty */
    hl_front_end *ample;    /* has the deepest stack */
    const hl_shortener *shortener;
    hl_path_batch
        unmatched; /* of its paths in this slice: those that the detector has yet to form */
    hl_front_end *lossless; /* has that too, and gets every branch; NULL if `ample` does */
    HL_ARRAY(key_weights) weights;
    hl_index index;
    bool out_of_memory;
    key_weights lost; /* takes the weights of the keys for which there was none */
};

const char *hl_cause_name(hl_cause cause)
{
    static const char *const names[HL_CAUSE_COUNT] = {
        [HL_CAPACITY] = "capacity",
        [HL_SET_CONFLICT] = "set conflict",
        [HL_LATE_ADMISSION] = "late admission",
        [HL_ALIASING] = "aliasing",
        [HL_STACK_OVERFLOW] = "stack overflow",
        [HL_FRAME_NOT_FOUND] = "frame not found",
        [HL_COUNTER_SCALING] = "counter scaling",
        [HL_DROPPED_INPUT] = "dropped input",
        [HL_LOST_BRANCHES] = "lost branches",
        [HL_THREAD_SWITCH] = "thread switch",
        [HL_FILTERING] = "filtering",
        [HL_SAMPLING] = "sampling",
        [HL_AGEING] = "ageing",
    };
    return names[cause];
}

hl_cause hl_loss_main_cause(const hl_loss *loss)
{
    hl_cause worst = HL_CAPACITY;
    for (hl_cause cause = worst; cause <= HL_AGEING; cause++)
        if (loss->by[cause] > loss->by[worst])
            worst = cause;
    return worst;
}

static inline key_weights *find(const hl_loss_tracker *tracker, const hl_key *key)
{
    uint32_t item;
    for (hl_probe probe = hl_index_probe(&tracker->index, hl_key_hash(key));
         hl_probe_next(&probe, &item);)
        if (hl_key_equals(&tracker->weights.items[item].key, key))
            return &tracker->weights.items[item];
    return NULL;
}

static key_weights *add_key(hl_loss_tracker *tracker, const hl_key *key)
{
    if (hl_array_push(&tracker->weights, (key_weights){.key = *key}) &&
        hl_index_add(&tracker->index, hl_key_hash(key), tracker->weights.count - 1))
        return &tracker->weights.items[tracker->weights.count - 1];
    tracker->out_of_memory = true;
    return &tracker->lost;
}

static inline key_weights *find_or_add(hl_loss_tracker *tracker, const hl_key *key)
{
    key_weights *found = find(tracker, key);
    return found ? found : add_key(tracker, key);
}

static inline key_weights *weights_of(hl_loss_tracker *tracker, const hl_finished_path *path)
{
    hl_key key = hl_shortener_apply(tracker->shortener, &path->key, tracker->config.key_bits);
    return find_or_add(tracker, &key);
}

static void on_event(void *tracker, hl_path_event event, const hl_key *key, uint64_t weight)
{
    if (event != HL_FORMED)
        find_or_add(tracker, key)->seen[event] += (double)weight;
}

/* The ample stack mostly forms the same paths in the same order, and those cancel out. */
static void on_formed(void *context, const hl_finished_path *paths, size_t count)
{
    hl_loss_tracker *tracker = context;
    hl_path_batch rest = tracker->unmatched;
    for (const hl_finished_path *path = paths; path < paths + count; path++) {
        key_weights *to = weights_of(tracker, path);
        to->seen[HL_FORMED] += (double)path->weight;
        if (rest.count && rest.paths->weight == path->weight &&
            hl_key_equals(&rest.paths->key, &path->key)) {
            rest.paths++;
            rest.count--;
        } else {
            to->more_with_ample_stack -= (double)path->weight;
        }
    }
    tracker->unmatched = rest;
}

static void on_raise(void *tracker, const hl_raise *raise)
{
    const hl_observer *to = &((const hl_loss_tracker *)tracker)->onlooker;
    to->on_raise(to->context, raise);
}

static void on_fall(void *tracker, const hl_key *key, uint64_t estimate)
{
    const hl_observer *to = &((const hl_loss_tracker *)tracker)->onlooker;
    to->on_fall(to->context, key, estimate);
}

void hl_loss_tracker_watch(hl_loss_tracker *tracker, hl_observer observer)
{
    tracker->onlooker = observer;
    hl_observer own = {.on_event = tracker->passes_all ? NULL : on_event,
                       .context = tracker,
                       .on_raise = observer.on_raise ? on_raise : NULL,
                       .on_fall = observer.on_fall ? on_fall : NULL,
                       .on_formed = on_formed};
    hl_detector_watch(tracker->detector, own);
    own.on_event = on_event;
    hl_detector_watch_table(tracker->detector, own);
}

static hl_status create_lossless(hl_loss_tracker *tracker, hl_config ample, hl_error *err)
{
    if (!hl_intake_is_needed(&ample))
        return HL_OK;
    ample = hl_intake_bypassed(ample);
    return hl_front_end_create(&tracker->lossless, &ample, err);
}

/* The sampler and the filter go, so that all the paths that are formed come out. */
static hl_config with_deepest_stack(hl_config config)
{
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        if (key->part == HL_PART_STACK && key->remedy.cause == HL_STACK_OVERFLOW)
            hl_config_key_store(key, &config, key->most);
    config.sample_period = 1;
    config.filter_entries = 0;
    return config;
}

hl_status hl_loss_tracker_create(hl_loss_tracker **out, const hl_config *configs, size_t count,
                                 hl_error *err)
{
    const hl_config *config = &configs[0];
    hl_loss_tracker *tracker = *out = calloc(1, sizeof *tracker);
    if (!tracker)
        return hl_fail_memory(err);
    tracker->config = *config;
    tracker->passes_all = config->sample_period == 1 && !config->filter_entries;
    hl_config ample = with_deepest_stack(*config);
    HL_TRY(hl_detector_create(&tracker->detector, config, err));
    for (size_t i = 1; i < count; i++)
        HL_TRY(hl_detector_attach(tracker->detector, &configs[i], err));
    HL_TRY(hl_front_end_create(&tracker->ample, &ample, err));
    HL_TRY(hl_profile_create_under(&tracker->unthreaded, hl_config_path_rule(config), err));
    hl_loss_tracker_watch(tracker, (hl_observer){0});
    tracker->shortener = hl_front_end_shortener(tracker->ample);
    return create_lossless(tracker, ample, err);
}

static hl_status add_slice(hl_loss_tracker *tracker, const hl_batch *slice, hl_error *err)
{
    HL_TRY(hl_front_end_take(tracker->ample, slice, &tracker->unmatched, err));
    HL_TRY(hl_detector_add(tracker->detector, slice, err));
    hl_path_batch extra = tracker->unmatched, all = {0};
    for (size_t i = 0; i < extra.count; i++)
        weights_of(tracker, &extra.paths[i])->more_with_ample_stack +=
            (double)extra.paths[i].weight;
    if (tracker->lossless)
        HL_TRY(hl_front_end_take(tracker->lossless, slice, &all, err));
    for (size_t i = 0; i < all.count; i++)
        weights_of(tracker, &all.paths[i])->with_every_branch += (double)all.paths[i].weight;
    return HL_OK;
}

hl_status hl_loss_tracker_add(hl_loss_tracker *tracker, const hl_batch *batch, hl_error *err)
{
    tracker->has_switched |= tracker->thread && batch->thread != tracker->thread;
    tracker->thread = batch->thread;
    for (hl_batch rest = *batch; rest.length;) {
        hl_batch slice = hl_batch_take(&rest, SLICE);
        HL_TRY(add_slice(tracker, &slice, err));
    }
    return tracker->out_of_memory ? hl_fail_memory(err) : HL_OK;
}

bool hl_loss_tracker_wants_pass(const hl_loss_tracker *tracker)
{
    return tracker->has_switched;
}

hl_status hl_loss_tracker_add_again(hl_loss_tracker *tracker, const hl_batch *batch, hl_error *err)
{
    hl_batch of_one_thread = *batch;
    of_one_thread.after_gap |= batch->thread != tracker->thread;
    of_one_thread.thread = 1;
    tracker->thread = batch->thread;
    return hl_profile_add(tracker->unthreaded, &of_one_thread, err);
}

hl_detection hl_loss_tracker_read(const hl_loss_tracker *tracker, size_t which)
{
    return hl_detector_read_table(tracker->detector, which);
}

typedef struct attribution {
    const hl_loss_tracker *tracker;
    const hl_truth *truth;
    const hl_score *score;
    hl_detection found;
    double normaliser;
    hl_truth unthreaded;
} attribution;

static bool drains(const attribution *a)
{
    return hl_config_is_summed(&a->tracker->config);
}

/* Whether the best table of this size would hold the path. One that drains has room for all. */
static bool deserves_entry(const attribution *a, const hl_true_path *path)
{
    return path && (drains(a) || (size_t)(path - a->truth->paths) < a->found.entry_count);
}

/* Whether every entry that the key could take holds a path that deserves it. */
static bool is_crowded_out(const attribution *a, const hl_key *key)
{
    const hl_config *config = &a->tracker->config;
    uint32_t ways = hl_config_ways(config);
    for (uint32_t way = 0; way < ways; way++) {
        size_t set = hl_key_set(key, config->hash, hl_config_index_bits(config), way);
        const hl_entry *entry = &a->found.entries[set * ways + way];
        if (!entry->count || !deserves_entry(a, hl_truth_find(a->truth, &entry->key)))
            return false;
    }
    return true;
}

/* The cause when a path reaches the table, and finds no entry. */
static hl_cause cause_of_misses(const attribution *a, const hl_key *key, double estimate)
{
    if (drains(a))
        return HL_SAMPLING;
    return estimate <= 0 && is_crowded_out(a, key) ? HL_SET_CONFLICT : HL_LATE_ADMISSION;
}

/* The likely cause when the estimates add up to more than the truth, which lowers every share. */
static hl_cause cause_of_excess(const attribution *a)
{
    return a->found.scale      ? HL_COUNTER_SCALING
           : a->found.unit > 1 ? HL_FILTERING
           : drains(a)         ? HL_SAMPLING
                               : HL_FRAME_NOT_FOUND;
}

static double weight_of_key(const hl_truth *truth, const hl_key *key)
{
    const hl_true_path *heaviest = hl_truth_find(truth, key);
    return heaviest ? (double)(heaviest->weight + heaviest->aliased_weight) : 0;
}

/* The weight that went missing from a key, given its heaviest path. A gain is negative. */
static hl_loss missing_weight(const attribution *a, const hl_true_path *heaviest, double estimate)
{
    static const key_weights unseen;
    const key_weights *own = find(a->tracker, &heaviest->key);
    const double *seen = (own = own ? own : &unseen)->seen;
    hl_loss missing = {0};
    double unthreaded =
        weight_of_key(a->tracker->has_switched ? &a->unthreaded : a->truth, &heaviest->key);
    /* More frames can also match falsely. */
    double findable = seen[HL_FORMED] + fmax(own->more_with_ample_stack, 0);
    double passed = seen[a->tracker->passes_all ? HL_FORMED : HL_PASSED];
    double lossless = fmax(own->with_every_branch, findable);
    missing.by[HL_THREAD_SWITCH] = weight_of_key(a->truth, &heaviest->key) - unthreaded;
    missing.by[HL_FRAME_NOT_FOUND] = unthreaded - lossless;
    missing.by[HL_LOST_BRANCHES] = lossless - findable;
    missing.by[HL_STACK_OVERFLOW] = findable - seen[HL_FORMED];
    missing.by[HL_FILTERING] = seen[HL_FORMED] - passed + seen[HL_GATED];
    missing.by[HL_DROPPED_INPUT] = seen[HL_DROPPED];
    missing.by[HL_COUNTER_SCALING] = passed - seen[HL_DROPPED] - seen[HL_STEPPED] + seen[HL_HALVED];
    missing.by[HL_AGEING] = seen[HL_AGED];
    missing.by[cause_of_misses(a, &heaviest->key, estimate)] =
        seen[HL_STEPPED] - seen[HL_GATED] - seen[HL_HALVED] - seen[HL_AGED] - estimate;
    missing.by[cause_of_excess(a)] += estimate * fmax(0, 1 - a->normaliser);
    return missing;
}

static hl_loss loss_of(const attribution *a, const hl_true_path *path)
{
    const hl_true_path *heaviest = hl_truth_find(a->truth, &path->key);
    double estimate = (double)a->score->estimates[heaviest - a->truth->paths];
    double lost = fmax(0, (double)path->weight - (path == heaviest ? estimate * a->normaliser : 0));
    hl_loss parts = {0};
    if (estimate > 0 && path != heaviest)
        parts.by[HL_ALIASING] = 1;
    else if (a->tracker->config.lbr_entries)
        parts.by[HL_SAMPLING] = 1;
    else if (estimate <= 0 && !deserves_entry(a, path))
        parts.by[HL_CAPACITY] = 1;
    else
        parts = missing_weight(a, heaviest, estimate);

    for (size_t i = 0; i < HL_CAUSE_COUNT; i++)
        parts.total += parts.by[i] = fmax(0, parts.by[i]);
    hl_loss loss = {.total = parts.total > 0 ? lost / (double)a->truth->total : 0};
    for (size_t i = 0; i < HL_CAUSE_COUNT && parts.total > 0; i++)
        loss.by[i] = loss.total * (parts.by[i] / parts.total);
    return loss;
}

hl_status hl_loss_tracker_attribute(const hl_loss_tracker *tracker, const hl_truth *truth,
                                    const hl_score *score, hl_loss *losses, hl_error *err)
{
    attribution a = {tracker, truth, score, hl_loss_tracker_read(tracker, 0),
                     .normaliser = hl_score_normaliser(score, truth)};
    HL_TRY(hl_truth_build(&a.unthreaded, tracker->unthreaded, &tracker->config, err));
    for (size_t i = 0; i < truth->count; i++)
        losses[i] = loss_of(&a, &truth->paths[i]);
    hl_truth_free(&a.unthreaded);
    return HL_OK;
}

void hl_loss_tracker_free(hl_loss_tracker *tracker)
{
    if (!tracker)
        return;
    hl_detector_free(tracker->detector);
    hl_profile_free(tracker->unthreaded);
    hl_front_end_free(tracker->ample);
    hl_front_end_free(tracker->lossless);
    free(tracker->weights.items);
    hl_index_free(&tracker->index);
    free(tracker);
}
