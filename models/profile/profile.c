/*
 * Forms paths as docs/paths.md defines them. A thread keeps the steps of its open and suspended
 * paths on one stack. Nothing is kept of a path that is discarded, so memory follows the paths that
 * are counted and not the length of the trace.
 *
 * The loop takes a whole run at a time. A path's hash is a polynomial in its steps, so it comes out
 * the same however the path was cut into runs.
 */
#include "models/profile/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "models/profile/frame_rules.h"
#include "models/profile/path_table.h"

#define HASH_BASE 0x9fb21c651e98df25U

enum {
    MAX_LOST_FRAMES = HL_MAX_FRAMES / 4, /* they are cleared away in bulk */
    SLICE = 64,                          /* runs for which the stacks are given room at once */
    FEW_STEPS = 4,
};

/* What a run's last branch does, besides extending the path. */
typedef enum effect {
    GOES_ON,
    LATCHES,
    CALLS,
    TRAPS,
    RETURNS,
    ENDS_TRAP,
} effect;

typedef struct prepared_run {
    uint64_t stamp;       /* stale unless it is the profile's */
    uint64_t hash, shift; /* a path's hash becomes its hash * shift + hash */
    uint64_t insns;
    uint64_t address; /* the pc of a call or a trap; else the last branch's target */
    uint32_t length;  /* of steps */
    effect effect;

    /* Most paths are one run. This one was last a whole path with this head. */
    uint64_t whole_head;
    uint32_t whole_path; /* plus one; 0 if it never was */

    uint32_t steps[HL_MAX_RUN];
} prepared_run;

typedef struct open_path {
    uint64_t head, hash, insns;
    size_t base; /* where its steps start on the stack */
    bool open;
} open_path;

typedef struct frame {
    open_path path;
    uint64_t pc;
    bool is_trap;
} frame;

typedef struct thread {
    open_path path;
    HL_ARRAY(uint32_t) steps;
    HL_ARRAY(frame) frames;
    size_t lost;   /* so many frames at the bottom no longer count */
    uint64_t gaps; /* the profile's, when it last ran */
} thread;

typedef struct tally {
    uint64_t count, instructions, first_at;
} tally;

/* What changes with nearly every run, copied out of its thread so that it can live in registers. */
typedef struct cursor {
    open_path path;
    uint32_t *steps;
    size_t height; /* of `steps` */
    uint64_t clock;
    hl_execution *noted; /* where the next goes; NULL if nobody wants them */
} cursor;

struct hl_profile {
    hl_path_table table;
    HL_ARRAY(tally) put_by; /* by path */
    uint64_t clock;
    HL_ARRAY(thread *) threads; /* by number */
    uint64_t gaps;

    HL_ARRAY(prepared_run) runs;
    uint64_t stamp, dictionary;
    size_t epoch; /* of the module map */
};

hl_status hl_profile_create(hl_profile **out, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    return *out ? HL_OK : hl_fail_memory(err);
}

static effect effect_of(const hl_branch *branch)
{
    static const effect by_kind[HL_KIND_COUNT] = {
        [HL_CALL] = CALLS, [HL_ICALL] = CALLS,        [HL_RET] = RETURNS,
        [HL_TRAP] = TRAPS, [HL_TRAP_RET] = ENDS_TRAP,
    };
    return hl_branch_is_back_edge(branch) ? LATCHES : by_kind[branch->kind];
}

static uint32_t layer_at(const hl_profile *profile, const hl_batch *batch, uint64_t pc)
{
    const hl_mapped_module *module =
        profile->epoch ? hl_module_map_find(batch->modules, pc, batch->start.branches) : NULL;
    return module ? module->layer : 0;
}

static __attribute__((noinline)) bool prepare(hl_profile *profile, const hl_batch *batch,
                                              uint32_t number)
{
    const hl_run *run = &batch->runs[number];
    const hl_branch *last = &run->branches[run->count - 1];
    prepared_run prepared = {
        .stamp = profile->stamp,
        .shift = 1,
        .insns = run->insns,
        .length = hl_kind_stays_in_frame(last->kind) ? run->count : run->count - 1,
        .effect = effect_of(last),
    };
    prepared.address = prepared.effect == CALLS || prepared.effect == TRAPS ? last->pc : last->next;
    for (uint32_t i = 0; i < prepared.length; i++) {
        const hl_branch *branch = &run->branches[i];
        if (!hl_path_table_number_step(&profile->table, branch,
                                       layer_at(profile, batch, branch->pc), &prepared.steps[i]))
            return false;
        prepared.hash = prepared.hash * HASH_BASE + hl_hash(1, prepared.steps[i]);
        prepared.shift *= HASH_BASE;
    }
    profile->runs.items[number] = prepared;
    return true;
}

static inline void extend(cursor *c, const prepared_run *run)
{
    /* Copying a fixed number is quicker than a loop that has to be predicted. */
    memcpy(c->steps + c->height, run->steps, FEW_STEPS * sizeof *run->steps);
    if (run->length > FEW_STEPS)
        memcpy(c->steps + c->height, run->steps, sizeof run->steps);
    c->height += c->path.open ? run->length : 0;
    c->path.hash = c->path.hash * run->shift + run->hash;
}

static inline hl_path *find_path(hl_path_table *table, cursor *c, prepared_run *latch,
                                 uint64_t time)
{
    bool whole = c->height == c->path.base;
    if (whole && latch->whole_head == c->path.head && latch->whole_path)
        return &table->paths.items[latch->whole_path - 1];
    extend(c, latch);
    hl_path_key key = {c->path.head, hl_hash(c->path.head, c->path.hash), c->steps + c->path.base,
                       c->height - c->path.base};
    c->height = c->path.base;
    hl_path *path = hl_path_table_find(table, key);
    if (!path)
        path = hl_path_table_add(table, key, time);
    if (path && whole) {
        latch->whole_head = key.head;
        latch->whole_path = (uint32_t)(path - table->paths.items) + 1;
    }
    return path;
}

static inline bool count_path(hl_path_table *table, cursor *c, prepared_run *latch, uint64_t time)
{
    if (c->path.open) {
        hl_path *path = find_path(table, c, latch, time);
        if (!path)
            return false;
        if (!path->count++)
            path->first_at = c->clock;
        path->instructions += c->path.insns;
        if (c->noted)
            *c->noted++ =
                (hl_execution){c->clock, c->path.insns, (uint32_t)(path - table->paths.items)};
    }
    c->path = (open_path){.head = latch->address, .base = c->path.base, .open = true};
    return true;
}

static inline void push(thread *t, cursor *c, const prepared_run *run)
{
    t->frames.items[t->frames.count++] = (frame){c->path, run->address, run->effect == TRAPS};
    t->lost += t->frames.count - t->lost > HL_MAX_FRAMES;
    c->path = (open_path){.base = c->height};
}

static inline void pop(thread *t, cursor *c, uint64_t next, bool ends_trap)
{
    c->height = c->path.base;
    c->path.open = false;
    if (t->frames.count == t->lost)
        return;
    const frame *top = &t->frames.items[t->frames.count - 1];
    if (top->is_trap && !ends_trap)
        return;
    t->frames.count--;
    c->path = top->path;
    if (ends_trap ? top->is_trap && hl_returns_from_trap(top->pc, next)
                  : hl_returns_from_call(top->pc, next))
        return;
    c->height = c->path.base;
    c->path.open = false;
}

/* The thread's stacks must have room for all that the slice can add. */
static bool take_runs(hl_profile *profile, thread *t, const hl_batch *slice, hl_execution **noted)
{
    cursor c = {t->path, t->steps.items, t->steps.count, profile->clock, *noted};
    prepared_run *runs = profile->runs.items;
    for (const uint32_t *at = slice->order, *end = at + slice->length; at < end; at++) {
        prepared_run *run = &runs[*at];
        if (run->stamp != profile->stamp && !prepare(profile, slice, *at))
            return false;
        c.clock += run->insns;
        c.path.insns += run->insns;
        if (run->effect == LATCHES) {
            if (!count_path(&profile->table, &c, run, slice->start.branches))
                return false;
        } else if (run->effect >= RETURNS) {
            pop(t, &c, run->address, run->effect == ENDS_TRAP);
        } else {
            extend(&c, run);
            if (run->effect != GOES_ON)
                push(t, &c, run);
        }
    }
    t->path = c.path;
    t->steps.count = c.height;
    profile->clock = c.clock;
    *noted = c.noted;
    return true;
}

static void clear_lost_frames(thread *t)
{
    size_t lost_steps =
        t->lost < t->frames.count ? t->frames.items[t->lost].path.base : t->path.base;
    t->frames.count -= t->lost;
    t->steps.count -= lost_steps;
    memmove(t->frames.items, t->frames.items + t->lost, t->frames.count * sizeof(frame));
    memmove(t->steps.items, t->steps.items + lost_steps, t->steps.count * sizeof(uint32_t));
    for (size_t i = 0; i < t->frames.count; i++)
        t->frames.items[i].path.base -= lost_steps;
    t->path.base -= lost_steps;
    t->lost = 0;
}

static thread *thread_of(hl_profile *profile, const hl_batch *batch)
{
    if (!hl_array_extend(&profile->threads, (size_t)batch->thread + 1))
        return NULL;
    thread **slot = &profile->threads.items[batch->thread];
    if (!*slot)
        *slot = calloc(1, sizeof **slot);
    thread *t = *slot;
    profile->gaps += batch->after_gap;
    if (t && t->gaps != profile->gaps) {
        t->path = (open_path){0};
        t->steps.count = t->frames.count = t->lost = 0;
        t->gaps = profile->gaps;
    }
    return t;
}

static bool follow_dictionary(hl_profile *profile, const hl_batch *batch)
{
    size_t epoch = batch->modules ? hl_module_map_epoch(batch->modules, batch->start.branches) : 0;
    profile->stamp += batch->dictionary != profile->dictionary || epoch != profile->epoch;
    profile->dictionary = batch->dictionary;
    profile->epoch = epoch;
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
        if (!hl_array_reserve(&t->steps, slice.length * HL_MAX_RUN) ||
            !hl_array_reserve(&t->frames, slice.length) || !take_runs(profile, t, &slice, noted))
            return hl_fail_memory(err);
        if (t->steps.count - t->path.base > HL_MAX_PATH)
            return hl_fail(err, "the path from 0x%" PRIx64 " has more than %d branches",
                           t->path.head, HL_MAX_PATH);
        if (t->lost >= MAX_LOST_FRAMES)
            clear_lost_frames(t);
    }
    return HL_OK;
}

hl_status hl_profile_add(hl_profile *profile, const hl_batch *batch, hl_error *err)
{
    return add(profile, batch, &(hl_execution *){NULL}, err);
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

static tally sum(const tally *earlier, const hl_path *path)
{
    return (tally){earlier->count + path->count, earlier->instructions + path->instructions,
                   earlier->count ? earlier->first_at : path->first_at};
}

hl_status hl_profile_restart(hl_profile *profile, bool keep, hl_error *err)
{
    if (!hl_array_extend(&profile->put_by, profile->table.paths.count))
        return hl_fail_memory(err);
    for (size_t i = 0; i < profile->table.paths.count; i++) {
        hl_path *path = &profile->table.paths.items[i];
        if (keep)
            profile->put_by.items[i] = sum(&profile->put_by.items[i], path);
        path->count = path->instructions = 0;
    }
    return HL_OK;
}

void hl_profile_gather(hl_profile *profile)
{
    for (size_t i = 0; i < profile->put_by.count; i++) {
        hl_path *path = &profile->table.paths.items[i];
        tally all = sum(&profile->put_by.items[i], path);
        path->count = all.count;
        path->instructions = all.instructions;
        path->first_at = all.first_at;
    }
    profile->put_by.count = 0;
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
    for (size_t i = 0; i < profile->threads.count; i++) {
        thread *t = profile->threads.items[i];
        if (t) {
            free(t->steps.items);
            free(t->frames.items);
        }
        free(t);
    }
    free(profile->threads.items);
    free(profile->runs.items);
    free(profile->put_by.items);
    hl_path_table_free(&profile->table);
    free(profile);
}
