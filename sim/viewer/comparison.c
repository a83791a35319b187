/* A comparison has readers and symbols of its own, so it does not keep a lazy input open. */
#include "sim/viewer/comparison.h"

#include <stdlib.h>
#include <string.h>

#include "sim/viewer/resumable.h"

enum {
    KEPT = 3
};

typedef struct comparison {
    hl_viewer_input owner; /* of the resumable call and its result; nothing else of it is set */
    hl_side sides[HL_SIDES];
    hl_processes alone[HL_SIDES]; /* of a side that is no whole run */
    hl_run_diff diff;
    hl_resumable *turns; /* NULL unless it is being read */
    bool is_abandoned;
} comparison;

/* The latest first. */
typedef struct comparisons {
    comparison *items[KEPT];
} comparisons;

static bool take_progress(void *context, double done)
{
    comparison *self = context;
    hl_resumable_progress(self->turns, done);
    return !self->is_abandoned;
}

static void forget_reading(comparison *self)
{
    hl_run_diff_free(&self->diff);
    for (int side = 0; side < HL_SIDES; side++)
        hl_processes_free(&self->alone[side]);
}

/* It chooses a process as the command that the page shows would. */
static hl_status read_sides(comparison *self, hl_error *err)
{
    self->diff = (hl_run_diff){
        .binaries = self->sides[0].input->binaries, .progress = take_progress, .context = self};
    for (int side = 0; side < HL_SIDES; side++) {
        const hl_viewer_input *input = self->sides[side].input;
        self->diff.runs[side] =
            self->sides[side].is_whole ? input->run->chosen : &self->alone[side];
        if (!self->sides[side].is_whole)
            HL_TRY(hl_processes_choose(&self->alone[side], input->path,
                                       *input->process.text ? input->process.text : NULL, err));
    }
    HL_TRY(hl_run_diff_read(&self->diff, err));
    return hl_run_diff_measure(&self->diff, err);
}

static hl_status make_diff(void **out, hl_viewer_input *owner, hl_resumable *turns, hl_error *err)
{
    comparison *self = *out = owner; /* its first member */
    self->turns = turns;
    hl_status status = read_sides(self, err);
    self->turns = NULL;
    if (status != HL_OK)
        forget_reading(self);
    return status;
}

static void free_diff(void *made)
{
    forget_reading(made);
}

static const hl_resumable_kind diff_kind = {HL_RESUMABLE_CACHE, make_diff, free_diff};

/* A reading that is paused goes on as far as its next check, and there gives up. */
static void free_comparison(comparison *self)
{
    if (!self)
        return;
    self->is_abandoned = true;
    if (self->turns)
        (void)hl_resumable_run(&diff_kind, &(hl_api_request){.input = &self->owner},
                               &(void *){NULL}, &(double){0}, &(hl_error){""});
    hl_viewer_input_close(&self->owner);
    free(self);
}

static hl_status make_list(void **out, hl_viewer_input *input, hl_error *err)
{
    (void)input;
    return (*out = calloc(1, sizeof(comparisons))) ? HL_OK : hl_fail_memory(err);
}

static void empty_list(comparisons *kept)
{
    for (size_t i = 0; i < KEPT; i++)
        free_comparison(kept->items[i]);
    *kept = (comparisons){0};
}

static void free_list(void *made)
{
    empty_list(made);
    free(made);
}

/* The first input holds the list, as it is never lazy and is closed before any other. */
static hl_status list_of(hl_viewer *viewer, void **kept, hl_error *err)
{
    static const hl_cache_kind kind = {make_list, free_list};
    return hl_viewer_input_cached(viewer->inputs.items, &kind, kept, err);
}

void hl_comparisons_forget(hl_viewer *viewer)
{
    void *kept;
    hl_error had_none;
    if (list_of(viewer, &kept, &had_none) == HL_OK)
        empty_list(kept);
}

static bool is_of(const comparison *self, const hl_side sides[HL_SIDES])
{
    for (int side = 0; self && side < HL_SIDES; side++)
        if (self->sides[side].input != sides[side].input ||
            self->sides[side].is_whole != sides[side].is_whole)
            return false;
    return self;
}

/* Moves it to the front. A new one takes the place of the oldest. NULL when memory runs out. */
static comparison *find_or_add(comparisons *kept, const hl_side sides[HL_SIDES])
{
    size_t at = 0;
    while (at + 1 < KEPT && !is_of(kept->items[at], sides))
        at++;
    comparison *found = kept->items[at];
    if (!is_of(found, sides)) {
        free_comparison(found);
        if ((found = calloc(1, sizeof *found)))
            memcpy(found->sides, sides, sizeof found->sides);
    }
    for (; at > 0; at--)
        kept->items[at] = kept->items[at - 1];
    return kept->items[0] = found;
}

hl_status hl_comparison_of(const hl_api_request *request, const hl_side sides[HL_SIDES],
                           hl_run_diff **diff, double *done, hl_error *err)
{
    void *kept, *made;
    HL_TRY(list_of(request->viewer, &kept, err));
    comparison *found = find_or_add(kept, sides);
    if (!found)
        return hl_fail_memory(err);
    hl_api_request own = {request->viewer, &found->owner, request->parameters};
    HL_TRY(hl_resumable_run(&diff_kind, &own, &made, done, err));
    *diff = made ? &found->diff : NULL;
    return HL_OK;
}
