/*
 * Forms paths as docs/paths.md defines them. The state of a call frame is the totals of its open
 * path, and then its steps. Nothing is kept of a path that is discarded, so memory follows the
 * paths that are counted and not the length of the trace.
 *
 * The loop takes a whole run at a time. A run inside which a path may be cut is taken a branch at a
 * time.
 */
#include "models/profile/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "models/frames/stack_cursor.h"
#include "models/profile/prepared_run.h"
#include "traces/format/per_thread.h"

enum {
    SLICE = 128, /* runs for which the stack is given room at once */
    FEW_STEPS = 8,
};

/* It follows the steps of the frame below, so it is aligned only as they are. */
typedef struct __attribute__((packed, aligned(4))) open_path {
    uint64_t head, hash, insns;
    uint32_t outcomes; /* counted only if paths are cut */
    uint32_t open;     /* a truth value. If not, it has no steps, and the rest means nothing. */
} open_path;

/* The most that a slice can add to one frame. */
#define SLICE_BYTES ((SLICE + 1) * HL_MAX_RUN * sizeof(uint32_t) + sizeof(open_path))

typedef struct thread {
    hl_call_stack stack;
    uint64_t gaps; /* the profile's, when it last ran */
} thread;

typedef struct path_counts {
    uint64_t count, instructions, first_at;
} path_counts;

/* What changes with nearly every run, copied out of its thread so that it can live in registers. */
typedef struct cursor {
    hl_stack_cursor frames;
    uint64_t clock;
    hl_execution *noted; /* where the next goes; NULL if nobody wants them */
} cursor;

struct hl_profile {
    hl_path_rule rule;
    hl_path_table table;
    HL_ARRAY(path_counts) saved; /* by path: what hl_profile_restart has kept */
    uint64_t clock;
    HL_PER_THREAD(thread) threads;
    uint64_t gaps;

    HL_ARRAY(hl_prepared_run) runs;
    hl_dictionary_version version;
};

hl_status hl_profile_create_under(hl_profile **out, hl_path_rule rule, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return hl_fail_memory(err);
    (*out)->rule = rule;
    return HL_OK;
}

hl_status hl_profile_create(hl_profile **out, hl_error *err)
{
    return hl_profile_create_under(out, (hl_path_rule){0}, err);
}

hl_path_rule hl_profile_rule(const hl_profile *profile)
{
    return profile->rule;
}

static HL_HOT open_path *path_of(const cursor *c)
{
    return (open_path *)c->frames.start;
}

static HL_HOT void open_at(cursor *c, uint64_t head)
{
    *path_of(c) = (open_path){.head = head, .open = true};
    c->frames.end = c->frames.start + sizeof(open_path);
}

/* Gives the running frame its state, with no path open. */
static HL_HOT void start_frame(cursor *c)
{
    path_of(c)->open = false;
    c->frames.end = c->frames.start + sizeof(open_path);
}

static HL_HOT void extend(cursor *c, const hl_prepared_run *run, hl_path_rule rule)
{
    /* Copying a fixed number is quicker than a loop that has to be predicted. */
    memcpy(c->frames.end, run->steps, FEW_STEPS * sizeof *run->steps);
    if (run->length > FEW_STEPS)
        memcpy(c->frames.end, run->steps, sizeof run->steps);
    c->frames.end += run->length * sizeof *run->steps;
    open_path *path = path_of(c);
    path->hash = path->hash * run->shift + run->hash;
    path->insns += run->insns;
    if (rule.most_outcomes)
        path->outcomes += run->outcomes;
}

static HL_HOT hl_path *find_path(hl_path_table *table, cursor *c, hl_prepared_run *latch,
                                 uint64_t time)
{
    open_path *open = path_of(c);
    const uint32_t *steps = (const uint32_t *)(c->frames.start + sizeof *open);
    bool whole = c->frames.end == (const char *)steps;
    if (whole && latch->whole_head == open->head && latch->whole_path)
        return &table->paths.items[latch->whole_path - 1];
    extend(c, latch, (hl_path_rule){0});
    hl_path_key key = {open->head, hl_hash(open->head, open->hash), steps,
                       (size_t)((const uint32_t *)c->frames.end - steps)};
    hl_path *path = hl_path_table_find(table, key);
    if (!path)
        path = hl_path_table_add(table, key, latch->end, latch->pc, time);
    if (path && whole) {
        latch->whole_head = key.head;
        latch->whole_path = (uint32_t)(path - table->paths.items) + 1;
    }
    return path;
}

static HL_HOT bool count_path(hl_path_table *table, cursor *c, hl_prepared_run *latch,
                              uint64_t time)
{
    if (path_of(c)->open) {
        uint64_t insns = path_of(c)->insns + latch->insns;
        hl_path *path = find_path(table, c, latch, time);
        if (!path)
            return false;
        if (HL_SELDOM(!path->count++))
            path->first_at = c->clock;
        path->instructions += insns;
        if (c->noted)
            *c->noted++ = (hl_execution){c->clock, insns, (uint32_t)(path - table->paths.items)};
    }
    open_at(c, latch->next);
    return true;
}

static HL_HOT bool suspend(cursor *c, const hl_prepared_run *run)
{
    if (!hl_stack_cursor_suspend(&c->frames, run->pc, run->by, SLICE_BYTES))
        return false;
    start_frame(c);
    return true;
}

static HL_HOT bool resume(cursor *c, const hl_prepared_run *run)
{
    if (run->by == HL_BY_CALL &&
        hl_stack_cursor_resume(&c->frames, hl_resumption_at(run->next, HL_BY_CALL)))
        return true;
    bool found = hl_call_stack_resume(hl_stack_cursor_close(&c->frames),
                                      hl_resumption_at(run->next, run->by));
    if (!hl_stack_cursor_open(&c->frames, c->frames.stack, SLICE_BYTES))
        return false;
    if (!found)
        start_frame(c);
    return true;
}

/*
 * A call or a return under scope=all. Once a path is open, one always is. Until then a call has
 * nothing to suspend and pushes no frame, so every frame holds an open path.
 */
static HL_HOT bool change_frame(hl_profile *profile, cursor *c, hl_prepared_run *run, uint64_t time)
{
    bool fits = true;
    if (run->effect == HL_RUN_RESUMES) {
        fits = count_path(&profile->table, c, run, time) && resume(c, run);
    } else if (path_of(c)->open) {
        extend(c, run, profile->rule);
        fits = suspend(c, run);
    }
    if (fits && !path_of(c)->open)
        open_at(c, run->next);
    return fits;
}

/* Takes a run, only the last branch of which can end a path. */
static HL_HOT bool take_run(hl_profile *profile, cursor *c, hl_prepared_run *run, uint64_t time,
                            hl_path_rule rule)
{
    c->clock += run->insns;
    if (run->effect == HL_RUN_LATCHES ||
        (rule.most_outcomes && run->effect == HL_RUN_CUTS && path_of(c)->open))
        return count_path(&profile->table, c, run, time);
    if (rule.scope == HL_SCOPE_ALL && run->effect >= HL_RUN_SUSPENDS)
        return change_frame(profile, c, run, time);
    if (run->effect == HL_RUN_RESUMES)
        return resume(c, run);
    if (path_of(c)->open)
        extend(c, run, rule);
    return run->effect != HL_RUN_SUSPENDS || suspend(c, run);
}

static HL_HOT uint32_t outcomes_of(const cursor *c)
{
    return path_of(c)->open ? path_of(c)->outcomes : 0;
}

/* Takes each branch as a run of its own. The whole run has numbered their steps. */
static HL_APART bool take_singly(hl_profile *profile, cursor *c, const hl_run *run,
                                 const hl_prepared_run *whole, uint64_t time)
{
    for (uint32_t i = 0; i < run->count; i++) {
        const hl_branch *branch = &run->branches[i];
        bool is_full = path_of(c)->open && hl_path_is_full(profile->rule, outcomes_of(c));
        hl_prepared_run one = hl_prepared_run_ending_with(profile->rule, branch, is_full);
        one.insns = branch->insns;
        if (one.end == HL_END_BEFORE_BRANCH) {
            one.next = branch->pc;
            if (!take_run(profile, c, &one, time, profile->rule))
                return false;
            one = hl_prepared_run_ending_with(profile->rule, branch, false);
        }
        one.outcomes = hl_kind_is_conditional(branch->kind);
        if (i < whole->length)
            hl_prepared_run_add_step(&one, whole->steps[i]);
        if (!take_run(profile, c, &one, time, profile->rule))
            return false;
    }
    return true;
}

static HL_HOT bool take_runs(hl_profile *profile, thread *t, const hl_batch *slice,
                             hl_execution **noted, hl_path_rule rule)
{
    cursor c = {.clock = profile->clock, .noted = noted ? *noted : NULL};
    if (!hl_stack_cursor_open(&c.frames, &t->stack, SLICE_BYTES))
        return false;
    if (c.frames.start == c.frames.end)
        start_frame(&c);
    hl_prepared_run *runs = profile->runs.items;
    uint64_t time = slice->start.branches;
    for (const uint32_t *at = slice->order, *end = at + slice->length; at < end; at++) {
        hl_prepared_run *run = &runs[*at];
        if (HL_SELDOM(run->effect == HL_RUN_UNPREPARED) &&
            !hl_prepared_run_make(run, &profile->table, profile->rule, &profile->version, slice,
                                  *at))
            return false;
        if (rule.most_outcomes && outcomes_of(&c) + run->outcomes >= rule.most_outcomes) {
            cursor copy = c; /* so that `c` need have no address */
            if (!take_singly(profile, &copy, &slice->runs[*at], run, time))
                return false;
            c = copy;
        } else if (!take_run(profile, &c, run, time, rule)) {
            return false;
        }
    }
    profile->clock = c.clock;
    if (noted)
        *noted = c.noted;
    return !hl_stack_cursor_close(&c.frames)->out_of_memory;
}

/* The loop is compiled three times, so that the usual cases pay nothing for the others. */
static HL_APART bool take_slice(hl_profile *profile, thread *t, const hl_batch *slice,
                                hl_execution **noted)
{
    if (!hl_path_rule_equals(profile->rule, (hl_path_rule){0}))
        return take_runs(profile, t, slice, noted, profile->rule);
    return noted ? take_runs(profile, t, slice, noted, (hl_path_rule){0})
                 : take_runs(profile, t, slice, NULL, (hl_path_rule){0});
}

static thread *thread_of(hl_profile *profile, const hl_batch *batch)
{
    thread *t = hl_per_thread_get(&profile->threads, batch->thread);
    profile->gaps += batch->after_gap;
    if (t && t->gaps != profile->gaps) {
        hl_call_stack_clear(&t->stack);
        t->gaps = profile->gaps;
    }
    return t;
}

static bool follow_dictionary(hl_profile *profile, const hl_batch *batch)
{
    if (hl_dictionary_version_follow(&profile->version, batch))
        profile->runs.count = 0;
    return hl_array_extend(&profile->runs, batch->run_count);
}

static hl_status add(hl_profile *profile, const hl_batch *batch, hl_execution **noted,
                     hl_error *err)
{
    thread *t = thread_of(profile, batch);
    if (!t || !follow_dictionary(profile, batch))
        return hl_fail_memory(err);
    for (hl_batch rest = *batch; rest.length;) {
        hl_batch slice = hl_batch_take(&rest, SLICE);
        if (!take_slice(profile, t, &slice, noted))
            return hl_fail_memory(err);
        const open_path *path = (const open_path *)(t->stack.states.items + t->stack.start);
        if (t->stack.states.count - t->stack.start > sizeof *path + HL_MAX_PATH * sizeof(uint32_t))
            return hl_fail(err, "the path from 0x%" PRIx64 " has more than %d branches", path->head,
                           HL_MAX_PATH);
    }
    return HL_OK;
}

hl_status hl_profile_add(hl_profile *profile, const hl_batch *batch, hl_error *err)
{
    return add(profile, batch, NULL, err);
}

hl_status hl_profile_add_noting(hl_profile *profile, const hl_batch *batch, hl_execution *ended,
                                size_t *count, hl_error *err)
{
    hl_execution *end = ended;
    hl_status status = add(profile, batch, &end, err);
    *count = (size_t)(end - ended);
    return status;
}

uint64_t hl_profile_clock(const hl_profile *profile)
{
    return profile->clock;
}

static path_counts sum(const path_counts *earlier, const hl_path *path)
{
    return (path_counts){earlier->count + path->count, earlier->instructions + path->instructions,
                         earlier->count ? earlier->first_at : path->first_at};
}

hl_status hl_profile_restart(hl_profile *profile, bool keep, hl_error *err)
{
    if (!hl_array_extend(&profile->saved, profile->table.paths.count))
        return hl_fail_memory(err);
    for (size_t i = 0; i < profile->table.paths.count; i++) {
        hl_path *path = &profile->table.paths.items[i];
        if (keep)
            profile->saved.items[i] = sum(&profile->saved.items[i], path);
        path->count = path->instructions = 0;
    }
    return HL_OK;
}

void hl_profile_gather(hl_profile *profile)
{
    for (size_t i = 0; i < profile->saved.count; i++) {
        hl_path *path = &profile->table.paths.items[i];
        path_counts all = sum(&profile->saved.items[i], path);
        path->count = all.count;
        path->instructions = all.instructions;
        path->first_at = all.first_at;
    }
    profile->saved.count = 0;
}

const hl_path *hl_profile_paths(const hl_profile *profile, size_t *count)
{
    *count = profile->table.paths.count;
    return profile->table.paths.items;
}

const hl_branch *hl_profile_step(const hl_profile *profile, const hl_path *path, size_t step)
{
    const hl_path_table *table = &profile->table;
    return &table->steps.items[table->contents.items[path->first_step + step]].branch;
}

void hl_profile_free(hl_profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->threads.count; i++)
        hl_call_stack_free(&profile->threads.items[i].stack);
    hl_per_thread_free(&profile->threads);
    free(profile->runs.items);
    free(profile->saved.items);
    hl_path_table_free(&profile->table);
    free(profile);
}
