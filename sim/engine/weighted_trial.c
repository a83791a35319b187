/* A mean is over the intervals in which its figure is known, so it keeps its own sum of weights. */
#include "sim/engine/weighted_trial.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "common/text.h"

enum {
    SCORES = sizeof(hl_scores) / sizeof(double)
};

typedef struct mean {
    double sum, weight;
} mean;

typedef struct point_means {
    mean scores[SCORES]; /* in the order of hl_score_kinds */
    mean cycles, dropped;
} point_means;

typedef struct run {
    const hl_weighted_request *request;
    hl_weighted_trial *result;
    point_means *means; /* by point */
    uint64_t length;    /* of the window, in instructions */
    size_t done;        /* intervals */
} run;

static void add(mean *m, double value, double weight)
{
    if (isnan(value))
        return;
    m->sum += weight * value;
    m->weight += weight;
}

static double value_of(mean m)
{
    return m.weight > 0 ? m.sum / m.weight : NAN;
}

/* An interval with no path has nothing to detect. Its scores of 0 are left out. */
static bool add_outcome(hl_outcome *total, point_means *means, hl_outcome *part, hl_interval where,
                        double weight)
{
    if (part->failure && !total->failure) {
        total->status = part->status;
        total->failure = part->failure;
        part->failure = NULL;
    }
    if (total->failure)
        return true;
    total->storage_bits = part->storage_bits;
    total->never_filled &= part->never_filled;
    if (total->distinct_paths < part->distinct_paths)
        total->distinct_paths = part->distinct_paths;
    add(&means->cycles, (double)part->cycles, weight);
    add(&means->dropped, (double)part->dropped, weight);
    if (!part->distinct_paths)
        return true;
    for (size_t i = 0; i < SCORES; i++)
        add(&means->scores[i], hl_score_value(&hl_score_kinds[i], &part->scores), weight);
    where.scores = part->scores;
    return hl_array_push(&total->intervals, where);
}

/* A flag holds if it does in every interval. Drops round up, so that 0 means that there were none.
 */
static void finish_outcome(hl_outcome *total, const point_means *means)
{
    if (total->failure)
        return;
    total->cycles = (uint64_t)llround(value_of(means->cycles));
    total->dropped = (uint64_t)ceil(value_of(means->dropped));
    for (size_t i = 0; total->intervals.count && i < SCORES; i++) {
        const hl_score_kind *kind = &hl_score_kinds[i];
        double value = value_of(means->scores[i]);
        hl_score_set(kind, &total->scores, kind->unit == HL_SCORE_FLAG ? value == 1 : value);
    }
}

static void show_progress(void *context, double fraction)
{
    const run *r = context;
    const hl_trial_request *asked = &r->request->trial;
    asked->progress(asked->context, ((double)r->done + fraction) / (double)r->result->chosen.count);
}

static hl_status check_agreement(const hl_trial *trial, const hl_window *window, hl_error *err)
{
    size_t entry;
    HL_TRY(hl_trial_first_failure(trial, err));
    if (hl_detection_agrees(&trial->outcomes[0].detection, &trial->outcomes[1].detection, &entry))
        return HL_OK;
    return hl_fail(err,
                   "model and RTL differ; to see where, give detect the trace with --skip %" PRIu64
                   " --count %" PRIu64,
                   window->skip, window->count);
}

/* The warm-up is what comes before the interval, as far as the window has any. */
static hl_status try_interval(run *r, hl_interval where, hl_trial *trial, hl_loop_truth *loops,
                              hl_error *err)
{
    hl_trial_request asked = r->request->trial;
    asked.scoring.interval = 0;
    if (asked.scoring.warmup > where.start)
        asked.scoring.warmup = where.start;
    asked.loops = asked.loops ? loops : NULL;
    asked.keep_details = r->request->must_agree;
    asked.progress = asked.progress ? show_progress : NULL;
    asked.context = r;
    hl_window window = r->request->window;
    window.skip += where.start - asked.scoring.warmup;
    window.count = asked.scoring.warmup + where.end - where.start;

    HL_TRY(hl_reader_open(&asked.reader, r->request->files->trace, &window, err));
    hl_status status = hl_trial_run(trial, &asked, err);
    hl_reader_close(asked.reader);
    return status == HL_OK && r->request->must_agree ? check_agreement(trial, &window, err)
                                                     : status;
}

static hl_status add_interval(run *r, hl_simpoint chosen, hl_error *err)
{
    const hl_trial_request *asked = &r->request->trial;
    uint64_t size = asked->scoring.interval, start = chosen.interval * size;
    hl_interval where = {.start = start,
                         .end = r->length - start < size ? r->length : start + size};
    hl_loop_truth loops = {.symbols = asked->loops ? asked->loops->symbols : NULL};
    hl_trial trial = {0};
    hl_status status = try_interval(r, where, &trial, &loops, err);
    for (size_t i = 0; status == HL_OK && i < asked->point_count; i++)
        if (!add_outcome(&r->result->means.outcomes[i], &r->means[i], &trial.outcomes[i], where,
                         chosen.weight))
            status = hl_fail_memory(err);
    hl_trial_free(&trial);
    hl_loop_truth_clear(&loops);
    return status;
}

/* How many of the trace's instructions come before the branch at which the window stops. */
static hl_status find_stop(const hl_weighted_request *request, uint64_t *insns, hl_error *err)
{
    *insns = hl_reader_length(request->trial.reader).insns;
    if (!request->window.stop)
        return HL_OK;
    const hl_window after = {.skip = request->window.stop, .by_branch = true};
    hl_reader *reader;
    hl_batch batch;
    HL_TRY(hl_reader_open(&reader, request->files->trace, &after, err));
    hl_status status = hl_reader_next(reader, &batch, err);
    if (status == HL_OK)
        *insns = batch.start.insns;
    hl_reader_close(reader);
    return status == HL_END ? HL_OK : status;
}

static hl_status count_intervals(run *r, hl_error *err)
{
    const hl_window *window = &r->request->window;
    const hl_simpoints *chosen = &r->result->chosen;
    uint64_t size = r->request->trial.scoring.interval;
    hl_vectors_header header = hl_simpoints_header(r->request->trial.reader, window, size);
    HL_TRY(hl_simpoints_check_header(r->request->files, &header, err));
    uint64_t rest;
    HL_TRY(find_stop(r->request, &rest, err));
    rest -= window->origin.insns;
    rest -= window->skip < rest ? window->skip : rest;
    r->length = window->count && window->count < rest ? window->count : rest;
    r->result->interval_count = r->length / size + hl_simpoints_keep_last(r->length % size, size);
    uint64_t last = chosen->items[chosen->count - 1].interval;
    if (last < r->result->interval_count)
        return HL_OK;
    return hl_fail(err,
                   "%s names interval %" PRIu64 ", but the trace has only %s of %s instructions; "
                   "was SimPoint given %s?",
                   r->request->files->points, last,
                   hl_counted(r->result->interval_count, "interval").text, hl_grouped(size).text,
                   r->request->files->vectors);
}

static hl_status add_intervals(run *r, hl_error *err)
{
    hl_trial *total = &r->result->means;
    HL_TRY(count_intervals(r, err));
    for (size_t i = 0; i < total->outcome_count; i++)
        total->outcomes[i].never_filled = true;
    for (; r->done < r->result->chosen.count; r->done++)
        HL_TRY(add_interval(r, r->result->chosen.items[r->done], err));
    for (size_t i = 0; i < total->outcome_count; i++)
        finish_outcome(&total->outcomes[i], &r->means[i]);
    return HL_OK;
}

hl_status hl_weighted_trial_run(hl_weighted_trial *result, const hl_weighted_request *request,
                                hl_error *err)
{
    *result = (hl_weighted_trial){0};
    size_t points = request->trial.point_count;
    HL_TRY(hl_simpoints_check_window(&request->window, request->trial.scoring.interval, err));
    HL_TRY(
        hl_simpoints_read(&result->chosen, request->files->points, request->files->weights, err));
    result->means.outcomes = calloc(points, sizeof *result->means.outcomes);
    if (!result->means.outcomes)
        return hl_fail_memory(err);
    result->means.outcome_count = points;
    run r = {.request = request, .result = result, .means = calloc(points, sizeof *r.means)};
    hl_status status = r.means ? add_intervals(&r, err) : hl_fail_memory(err);
    free(r.means);
    return status;
}

void hl_weighted_trial_free(hl_weighted_trial *result)
{
    hl_trial_free(&result->means);
    free(result->chosen.items);
    *result = (hl_weighted_trial){0};
}
