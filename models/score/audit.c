/*
 * Keeps an account for each key, of how much of its weight got how far:
 *
 *     true -> formed with an ample stack -> formed -> passed -> not dropped -> stepped -> estimate
 *
 * Each arrow is a cause. A path's lost overlap is shared among them in proportion to the weight
 * that went missing at each. That needs no second run, whose random admissions would differ
 * throughout.
 */
#include "models/score/audit.h"

#include <math.h>
#include <stdlib.h>

#include "models/detector/detector.h"
#include "models/detector/front_end.h"
#include "models/detector/placement.h"
#include "models/profile/frame_rules.h"

enum {
    SLICE = 512
};

typedef struct account {
    hl_key key;
    double formable;
    double seen[HL_PATH_EVENT_COUNT];
} account;

struct hl_audit {
    hl_config config;
    hl_detector *detector;
    hl_front_end *ample; /* loses paths only to thread switches */
    HL_ARRAY(account) accounts;
    hl_index index;
    bool out_of_memory;
};

const char *hl_cause_name(hl_cause cause)
{
    static const char *const names[HL_CAUSE_COUNT] = {
        [HL_CAPACITY] = "capacity",
        [HL_SET_CONFLICT] = "set conflict",
        [HL_LATE_ADMISSION] = "late admission",
        [HL_ALIASING] = "aliasing",
        [HL_STACK_OVERFLOW] = "stack overflow",
        [HL_COUNTER_SCALING] = "counter scaling",
        [HL_DROPPED_INPUT] = "dropped input",
        [HL_THREAD_SWITCH] = "thread switch",
        [HL_FILTERING] = "filtering",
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

static account *find(const hl_audit *audit, const hl_key *key)
{
    uint32_t item;
    for (hl_probe probe = hl_index_probe(&audit->index, hl_key_hash(key));
         hl_probe_next(&probe, &item);)
        if (hl_key_equals(&audit->accounts.items[item].key, key))
            return &audit->accounts.items[item];
    return NULL;
}

static account *find_or_open(hl_audit *audit, const hl_key *key)
{
    account *found = find(audit, key);
    if (found)
        return found;
    if (hl_array_push(&audit->accounts, (account){.key = *key}) &&
        hl_index_add(&audit->index, hl_key_hash(key), audit->accounts.count - 1))
        return &audit->accounts.items[audit->accounts.count - 1];
    audit->out_of_memory = true;
    return NULL;
}

static void see(void *audit, hl_path_event event, const hl_key *key, uint64_t weight)
{
    account *to = find_or_open(audit, key);
    if (to)
        to->seen[event] += (double)weight;
}

static void see_ample(void *audit, hl_path_event event, const hl_key *key, uint64_t weight)
{
    account *to = event == HL_FORMED ? find_or_open(audit, key) : NULL;
    if (to)
        to->formable += (double)weight;
}

hl_status hl_audit_create(hl_audit **out, const hl_config *config, hl_error *err)
{
    hl_audit *audit = *out = calloc(1, sizeof *audit);
    if (!audit)
        return hl_fail_memory(err);
    hl_config ample = audit->config = *config;
    ample.stack_depth = HL_MAX_FRAMES;
    ample.return_bits = 64;
    ample.filter_entries = 0;
    HL_TRY(hl_detector_create(&audit->detector, config, err));
    HL_TRY(hl_front_end_create(&audit->ample, &ample, err));
    hl_detector_watch(audit->detector, (hl_observer){see, audit});
    hl_front_end_watch(audit->ample, (hl_observer){see_ample, audit});
    return HL_OK;
}

hl_status hl_audit_add(hl_audit *audit, const hl_batch *batch, hl_error *err)
{
    HL_TRY(hl_detector_add(audit->detector, batch, err));
    for (hl_batch rest = *batch; rest.length;) {
        hl_batch slice = hl_batch_take(&rest, SLICE);
        HL_TRY(hl_front_end_take(audit->ample, &slice, &(hl_flow){0}, err));
    }
    return audit->out_of_memory ? hl_fail_memory(err) : HL_OK;
}

hl_detection hl_audit_read(const hl_audit *audit)
{
    return hl_detector_read(audit->detector);
}

typedef struct inquiry {
    const hl_audit *audit;
    const hl_truth *truth;
    const hl_score *score;
    hl_detection found;
    double stretch;
} inquiry;

/* Whether the best table of this size would hold the path. */
static bool deserves_entry(const inquiry *q, const hl_true_path *path)
{
    return path && (size_t)(path - q->truth->paths) < q->found.entry_count;
}

static bool is_crowded_out(const inquiry *q, const hl_key *key)
{
    const hl_config *config = &q->audit->config;
    uint32_t ways = hl_config_ways(config);
    for (uint32_t way = 0; way < ways; way++) {
        size_t set = hl_place(key, config->hash, hl_config_index_bits(config), way);
        const hl_entry *entry = &q->found.entries[set * ways + way];
        if (!entry->count || !deserves_entry(q, hl_truth_find(q->truth, &entry->key)))
            return false;
    }
    return true;
}

/* What makes the estimates add up to more than the truth, and so thins every share. */
static hl_cause cause_of_excess(const inquiry *q)
{
    return q->found.scale      ? HL_COUNTER_SCALING
           : q->found.unit > 1 ? HL_FILTERING
                               : HL_STACK_OVERFLOW;
}

/* The weight of the owner's key that went missing, by cause. A gain is negative. */
static hl_loss missing_weight(const inquiry *q, const hl_true_path *owner, double estimate)
{
    static const account unseen;
    const account *own = find(q->audit, &owner->key);
    const double *seen = (own = own ? own : &unseen)->seen;
    hl_loss missing = {0};
    missing.by[HL_THREAD_SWITCH] = (double)(owner->weight + owner->shadowed) - own->formable;
    missing.by[HL_STACK_OVERFLOW] = own->formable - seen[HL_FORMED];
    missing.by[HL_FILTERING] = seen[HL_FORMED] - seen[HL_PASSED] + seen[HL_GATED];
    missing.by[HL_DROPPED_INPUT] = seen[HL_DROPPED];
    missing.by[HL_COUNTER_SCALING] =
        seen[HL_PASSED] - seen[HL_DROPPED] - seen[HL_STEPPED] + seen[HL_HALVED];
    missing.by[HL_AGEING] = seen[HL_AGED];
    bool conflict = estimate <= 0 && is_crowded_out(q, &owner->key);
    missing.by[conflict ? HL_SET_CONFLICT : HL_LATE_ADMISSION] =
        seen[HL_STEPPED] - seen[HL_GATED] - seen[HL_HALVED] - seen[HL_AGED] - estimate;
    missing.by[cause_of_excess(q)] += estimate * fmax(0, 1 - q->stretch);
    return missing;
}

static hl_loss blame(const inquiry *q, const hl_true_path *path)
{
    const hl_true_path *owner = hl_truth_find(q->truth, &path->key);
    double estimate = (double)q->score->estimates[owner - q->truth->paths];
    double lost = fmax(0, (double)path->weight - (path == owner ? estimate * q->stretch : 0));
    hl_loss parts = {0};
    if (estimate > 0 && path != owner)
        parts.by[HL_ALIASING] = 1;
    else if (estimate <= 0 && !deserves_entry(q, path))
        parts.by[HL_CAPACITY] = 1;
    else
        parts = missing_weight(q, owner, estimate);

    for (size_t i = 0; i < HL_CAUSE_COUNT; i++)
        parts.total += parts.by[i] = fmax(0, parts.by[i]);
    hl_loss loss = {.total = parts.total > 0 ? lost / (double)q->truth->total : 0};
    for (size_t i = 0; i < HL_CAUSE_COUNT && parts.total > 0; i++)
        loss.by[i] = loss.total * (parts.by[i] / parts.total);
    return loss;
}

void hl_audit_blame(const hl_audit *audit, const hl_truth *truth, const hl_score *score,
                    hl_loss *losses)
{
    inquiry q = {audit, truth, score, hl_audit_read(audit), hl_score_stretch(score, truth)};
    for (size_t i = 0; i < truth->count; i++)
        losses[i] = blame(&q, &truth->paths[i]);
}

void hl_audit_free(hl_audit *audit)
{
    if (!audit)
        return;
    hl_detector_free(audit->detector);
    hl_front_end_free(audit->ample);
    free(audit->accounts.items);
    hl_index_free(&audit->index);
    free(audit);
}
