/*
 * Forms paths as docs/paths.md defines them. A thread keeps the steps of its open and suspended
 * paths on one stack. Nothing is kept of a path that is discarded, so memory follows the paths that
 * are counted and not the length of the trace.
 *
 * The loop takes a whole run at a time. A path's hash is a polynomial in its steps, so it comes out
 * the same however the path was cut into runs.
 */
#include "models/profile/profile.h"

#include <stdlib.h>
#include <string.h>

#include "models/profile/frame_rules.h"
#include "models/profile/path_table.h"

#define HASH_BASE 0x9fb21c651e98df25U

/* Lost frames are cleared away in bulk. */
enum {
    MAX_LOST_FRAMES = HL_MAX_FRAMES / 4
};

/* What a run's last branch does, besides extending the path. */
typedef enum effect {
    GOES_ON,
    LATCHES,
    CALLS,
    RETURNS,
    TRAPS,
    ENDS_TRAP,
} effect;

typedef struct prepared_run {
    uint64_t stamp;       /* stale unless it is the profile's */
    uint64_t hash, shift; /* a path's hash becomes its hash * shift + hash */
    uint64_t insns;
    uint64_t address; /* the pc of a call or a trap; else the last branch's target */
    uint32_t length;  /* of steps */
    effect effect;

    /* Most paths are one run. This one was last a whole path with this head; 0 if never. */
    uint64_t whole_head;
    uint32_t whole_path; /* plus one */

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

/* The time, by two clocks. */
typedef struct now {
    uint64_t branch; /* at the start of the batch */
    uint64_t clock;
} now;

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

static bool prepare(hl_profile *profile, const hl_batch *batch, uint32_t number)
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

static inline bool extend(thread *t, const prepared_run *run)
{
    if (!hl_array_reserve(&t->steps, HL_MAX_RUN))
        return false;
    /* Copying all of them is quicker than a loop that has to be predicted. */
    memcpy(t->steps.items + t->steps.count, run->steps, sizeof run->steps);
    t->steps.count += t->path.open ? run->length : 0;
    t->path.hash = t->path.hash * run->shift + run->hash;
    t->path.insns += run->insns;
    return true;
}

static inline void discard(thread *t)
{
    t->steps.count = t->path.base;
    t->path.open = false;
}

static inline hl_path *find_path(hl_path_table *table, const thread *t, prepared_run *latch,
                                 uint64_t time)
{
    hl_path_key key = {t->path.head, hl_hash(t->path.head, t->path.hash),
                       t->steps.items + t->path.base, t->steps.count - t->path.base};
    bool whole = key.length == latch->length;
    if (whole && latch->whole_path && latch->whole_head == key.head)
        return &table->paths.items[latch->whole_path - 1];
    hl_path *path = hl_path_table_find(table, key);
    if (!path)
        path = hl_path_table_add(table, key, time);
    if (path && whole) {
        latch->whole_head = key.head;
        latch->whole_path = (uint32_t)(path - table->paths.items) + 1;
    }
    return path;
}

static inline bool count_path(hl_path_table *table, thread *t, prepared_run *latch, now time)
{
    if (t->path.open) {
        hl_path *path = find_path(table, t, latch, time.branch);
        if (!path)
            return false;
        if (!path->count++)
            path->first_at = time.clock;
        path->instructions += t->path.insns;
    }
    t->steps.count = t->path.base;
    t->path = (open_path){.head = latch->address, .base = t->path.base, .open = true};
    return true;
}

static void clear_lost_frames(thread *t)
{
    size_t lost_steps = t->frames.items[t->lost].path.base;
    t->frames.count -= t->lost;
    t->steps.count -= lost_steps;
    memmove(t->frames.items, t->frames.items + t->lost, t->frames.count * sizeof(frame));
    memmove(t->steps.items, t->steps.items + lost_steps, t->steps.count * sizeof(uint32_t));
    for (size_t i = 0; i < t->frames.count; i++)
        t->frames.items[i].path.base -= lost_steps;
    t->lost = 0;
}

static inline bool push(thread *t, uint64_t pc, bool is_trap)
{
    if (!hl_array_push(&t->frames, (frame){t->path, pc, is_trap}))
        return false;
    if (t->frames.count - t->lost > HL_MAX_FRAMES && ++t->lost == MAX_LOST_FRAMES)
        clear_lost_frames(t);
    t->path = (open_path){.base = t->steps.count};
    return true;
}

static inline void pop(thread *t, uint64_t next, bool ends_trap)
{
    discard(t);
    if (t->frames.count == t->lost)
        return;
    const frame *top = &t->frames.items[t->frames.count - 1];
    if (top->is_trap && !ends_trap)
        return;
    t->frames.count--;
    t->path = top->path;
    bool resumes = ends_trap ? top->is_trap && hl_returns_from_trap(top->pc, next)
                             : hl_returns_from_call(top->pc, next);
    if (!resumes)
        discard(t);
}

static inline bool take_run(hl_path_table *table, thread *t, prepared_run *run, now time)
{
    if (!extend(t, run))
        return false;
    if (run->effect == LATCHES)
        return count_path(table, t, run, time);
    if (run->effect == CALLS || run->effect == TRAPS)
        return push(t, run->address, run->effect == TRAPS);
    if (run->effect != GOES_ON)
        pop(t, run->address, run->effect == ENDS_TRAP);
    return true;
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

hl_status hl_profile_add(hl_profile *profile, const hl_batch *batch, hl_error *err)
{
    thread *t = thread_of(profile, batch);
    if (!t || !follow_dictionary(profile, batch))
        return hl_fail_memory(err);
    now time = {batch->start.branches, profile->clock};
    for (size_t i = 0; i < batch->length; i++) {
        prepared_run *run = &profile->runs.items[batch->order[i]];
        if (run->stamp != profile->stamp && !prepare(profile, batch, batch->order[i]))
            return hl_fail_memory(err);
        time.clock += run->insns;
        if (!take_run(&profile->table, t, run, time))
            return hl_fail_memory(err);
    }
    profile->clock = time.clock;
    return HL_OK;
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
