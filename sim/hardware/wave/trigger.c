/*
 * Only a mismatch needs the RTL. The model finds admissions, evictions and drops much faster. For
 * "admit:3f2a", the trace is read three times:
 *
 *     1. the exact profile finds path 3f2a, which gives its key;
 *     2. the model runs at full speed, and notes the batch in which that key is admitted;
 *     3. the model runs again, and takes that batch one run at a time to find the branch.
 */
#include "sim/hardware/wave/trigger.h"

#include <inttypes.h>
#include <string.h>

#include "models/detector/detector.h"
#include "sim/engine/cosim.h"
#include "sim/engine/divergence.h"
#include "traces/symbols/start_at.h"

/* What follows "prefix:", or NULL. "admit::run" is a C++ name. */
static const char *after(const char *prefix, const char *text)
{
    size_t length = strlen(prefix);
    bool fits = strncmp(text, prefix, length) == 0 && text[length] == ':';
    return fits && text[length + 1] != ':' ? text + length + 1 : NULL;
}

hl_status hl_wave_trigger_parse(hl_wave_trigger *trigger, const char *text, hl_error *err)
{
    const char *admitted = after("admit", text), *evicted = after("evict", text);
    const char *function = after("function", text);
    *trigger = (hl_wave_trigger){.function = function ? function : text};
    if (admitted || evicted) {
        trigger->kind = admitted ? HL_AT_ADMISSION : HL_AT_EVICTION;
        return hl_id_prefix_parse(admitted ? admitted : evicted, &trigger->path, err);
    }
    if (strcmp(text, "admit") == 0 || strcmp(text, "evict") == 0)
        return hl_misuse(err, "say which path, as in %s:3f2a; 'hotloop profile' lists ids", text);
    trigger->kind = strcmp(text, "drop") == 0       ? HL_AT_DROP
                    : strcmp(text, "mismatch") == 0 ? HL_AT_MISMATCH
                                                    : HL_AT_FUNCTION;
    return HL_OK;
}

const char *hl_wave_trigger_name(const hl_wave_trigger *trigger)
{
    static const char *const names[] = {
        [HL_AT_FUNCTION] = "entry", [HL_AT_ADMISSION] = "admission", [HL_AT_EVICTION] = "eviction",
        [HL_AT_DROP] = "drop",      [HL_AT_MISMATCH] = "mismatch",
    };
    return names[trigger->kind];
}

typedef struct search {
    const char *trace;
    const hl_binaries *binaries;
    const hl_window *run;
    const hl_config *config;

    hl_profile *profile;
    uint64_t id;

    hl_detector *model;
    hl_path_event wanted;
    hl_key key; /* unless a drop is wanted */
    bool found;
    uint64_t slow_from, branch;
} search;

/* If `take` returns HL_END, stops early and succeeds. */
static hl_status read_all(search *s, hl_status (*take)(search *, const hl_batch *, hl_error *),
                          hl_error *err)
{
    hl_reader *reader;
    HL_TRY(hl_reader_open(&reader, s->trace, s->run, err));
    hl_batch batch;
    hl_status status;
    do {
        status = hl_reader_next(reader, &batch, err);
    } while (status == HL_OK && (status = take(s, &batch, err)) == HL_OK);
    hl_reader_close(reader);
    return status == HL_END ? HL_OK : status;
}

static hl_status add_to_profile(search *s, const hl_batch *batch, hl_error *err)
{
    return hl_profile_add(s->profile, batch, err);
}

static hl_status find_key(search *s, hl_id_prefix id, hl_error *err)
{
    const hl_path *path;
    HL_TRY(hl_profile_create_under(&s->profile, hl_config_path_rule(s->config), err));
    HL_TRY(read_all(s, add_to_profile, err));
    HL_TRY(hl_find_path(s->profile, id, &path, err));
    s->id = path->id;
    if (s->config->closed_only && !path->closed)
        return hl_fail(err, "path %016" PRIx64 " is not closed, so closed_only ignores it", s->id);
    hl_key key = hl_key_open(s->config, path->head);
    for (size_t step = 0; step < path->length; step++)
        hl_key_extend(&key, s->config, hl_profile_step(s->profile, path, step));
    s->key = hl_key_shorten(&key, s->config->key_bits);
    return HL_OK;
}

static void see(void *context, hl_path_event event, const hl_key *key, uint64_t weight)
{
    (void)weight;
    search *s = context;
    s->found |= event == s->wanted && (event == HL_DROPPED || hl_key_equals(key, &s->key));
}

/* A branch that is lost is a drop too, but has no path to be an event of. */
static hl_status give(search *s, const hl_batch *batch, hl_error *err)
{
    HL_TRY(hl_detector_add(s->model, batch, err));
    s->found |= s->wanted == HL_DROPPED && hl_detector_lost(s->model);
    return HL_OK;
}

/* From `slow_from` on it takes a branch at a time. */
static hl_status add_to_model(search *s, const hl_batch *batch, hl_error *err)
{
    s->branch = batch->start.branches;
    if (s->branch < s->slow_from) {
        HL_TRY(give(s, batch, err));
        return s->found ? HL_END : HL_OK;
    }
    hl_run alone;
    hl_batch one = {.thread = batch->thread,
                    .after_gap = batch->after_gap,
                    .order = &(uint32_t){0},
                    .length = 1,
                    .runs = &alone,
                    .run_count = 1};
    for (size_t i = 0; i < batch->length && !s->found; i++) {
        const hl_run *run = &batch->runs[batch->order[i]];
        for (uint32_t j = 0; j < run->count && !s->found; j++) {
            alone = (hl_run){&run->branches[j], 1, run->branches[j].insns};
            one.dictionary = ~s->branch; /* unlike any of the reader's, which count up */
            HL_TRY(give(s, &one, err));
            one.after_gap = false;
            s->branch += !s->found;
        }
    }
    return s->found ? HL_END : HL_OK;
}

static hl_status run_model(search *s, uint64_t slow_from, hl_error *err)
{
    hl_detector_free(s->model);
    HL_TRY(hl_detector_create(&s->model, s->config, err));
    hl_detector_watch(s->model, (hl_observer){.on_event = see, .context = s});
    s->found = false;
    s->slow_from = slow_from;
    return read_all(s, add_to_model, err);
}

/* The first run finds the batch, and the second the branch. */
static hl_status watch_model(search *s, const hl_wave_trigger *trigger, hl_error *err)
{
    s->wanted = trigger->kind == HL_AT_DROP        ? HL_DROPPED
                : trigger->kind == HL_AT_ADMISSION ? HL_ADMITTED
                                                   : HL_EVICTED;
    if (s->wanted != HL_DROPPED)
        HL_TRY(find_key(s, trigger->path, err));
    HL_TRY(run_model(s, UINT64_MAX, err));
    if (s->found)
        return run_model(s, s->branch, err);
    if (s->wanted == HL_DROPPED)
        return hl_fail(err, "no path is dropped in this configuration");
    return hl_fail(err, "path %016" PRIx64 " is never %s in this configuration", s->id,
                   s->wanted == HL_ADMITTED ? "admitted" : "evicted");
}

static hl_status find_mismatch(search *s, hl_notify *notify, hl_error *err)
{
    hl_cosim *built; /* built here, as hl_divergence_find would not tell the user */
    HL_TRY(hl_cosim_create(&built, &hl_whole_recipe, s->config, notify, err));
    hl_cosim_free(built);
    hl_divergence divergence;
    hl_status status = hl_divergence_find(&divergence, s->trace, s->run, s->config, err);
    if (status == HL_OK)
        s->branch = divergence.number;
    return status == HL_END ? hl_fail(err, "there is no mismatch: model and RTL agree") : status;
}

static hl_status find_entry(search *s, const char *function, hl_error *err)
{
    hl_position after_call;
    HL_TRY(hl_find_first_entry(s->trace, s->binaries, function, s->run, &after_call, err));
    s->branch = after_call.branches - 1;
    return HL_OK;
}

hl_status hl_wave_trigger_find(uint64_t *branch, const hl_wave_trigger *trigger, const char *trace,
                               const hl_binaries *binaries, const hl_window *run,
                               const hl_config *config, hl_notify *notify, hl_error *err)
{
    search s = {.trace = trace, .binaries = binaries, .run = run, .config = config};
    hl_status status = trigger->kind == HL_AT_FUNCTION   ? find_entry(&s, trigger->function, err)
                       : trigger->kind == HL_AT_MISMATCH ? find_mismatch(&s, notify, err)
                                                         : watch_model(&s, trigger, err);
    hl_detector_free(s.model);
    hl_profile_free(s.profile);
    *branch = s.branch;
    return status;
}
