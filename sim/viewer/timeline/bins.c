/*
 * The profile reports a path only at its latch, with the instructions that it took. Those are taken
 * to have run just before the latch, and are split among the bins that they then cover. With bins
 * of 8, a path of 5 instructions that ends at 10 gives 3 to the first bin and 2 to the second.
 *
 * Time only goes forward, so one bin is open at a time, at the end of the array of amounts.
 */
#include "sim/viewer/timeline/bins.h"

#include <stdlib.h>

#include "common/index.h"

typedef struct filler {
    hl_bins *bins;
    size_t budget;
    size_t first;            /* the open bin's first amount */
    uint64_t edge;           /* where the open bin ends */
    uint64_t time;           /* all before this has been shared out */
    uint64_t counted;        /* likewise, but for HL_BIN_ALL */
    hl_index index;          /* of the open bin's amounts, counting from `first` */
    HL_ARRAY(size_t) latest; /* by `of`: the amount that it last went to, plus one */
    hl_replay_taker *also;   /* may be NULL */
    void *context;
} filler;

static hl_bin_amount *find_or_add(filler *f, uint32_t thread, uint32_t of)
{
    hl_bins *bins = f->bins;
    uint64_t hash = hl_hash(hl_hash(0, thread), of);
    uint32_t item;
    for (hl_probe probe = hl_index_probe(&f->index, hash); hl_probe_next(&probe, &item);) {
        hl_bin_amount *amount = &bins->amounts.items[f->first + item];
        if (amount->thread == thread && amount->of == of)
            return amount;
    }
    if (!hl_index_add(&f->index, hash, bins->amounts.count - f->first) ||
        !hl_array_push(&bins->amounts, (hl_bin_amount){0, thread, of}))
        return NULL;
    return &bins->amounts.items[bins->amounts.count - 1];
}

/* This and the functions that follow are false when memory runs out. */
static inline bool add(filler *f, uint32_t thread, uint32_t of, uint64_t instructions)
{
    size_t latest = f->latest.items[of];
    hl_bin_amount *amount = latest > f->first ? &f->bins->amounts.items[latest - 1] : NULL;
    if (!amount || amount->thread != thread) {
        if (!(amount = find_or_add(f, thread, of)))
            return false;
        f->latest.items[of] = (size_t)(amount - f->bins->amounts.items) + 1;
    }
    amount->instructions += instructions;
    return true;
}

static bool is_rare(const hl_bin_amount *amount, uint64_t least)
{
    return amount->of >= HL_BIN_FIRST_PATH && amount->instructions < least;
}

/* Merges the open bin's light paths. `least` is such that the rest fit its share of the budget. */
static bool merge_rare_paths(filler *f)
{
    hl_bins *bins = f->bins;
    uint64_t least = bins->grid.step / (f->budget / bins->grid.columns + 1);
    for (size_t i = f->first; i < bins->amounts.count; i++) {
        hl_bin_amount amount = bins->amounts.items[i];
        if (is_rare(&amount, least) && !add(f, amount.thread, HL_BIN_RARE, amount.instructions))
            return false;
    }
    size_t kept = f->first;
    for (size_t i = f->first; i < bins->amounts.count; i++) {
        f->latest.items[bins->amounts.items[i].of] = 0;
        if (!is_rare(&bins->amounts.items[i], least))
            bins->amounts.items[kept++] = bins->amounts.items[i];
    }
    bins->amounts.count = kept;
    return true;
}

/* The margin before the grid's start is collected as a bin too, and thrown away here. */
static bool close_bin(filler *f)
{
    hl_bins *bins = f->bins;
    if (bins->amounts.count > f->budget / bins->grid.columns * bins->starts.count &&
        bins->starts.count && !merge_rare_paths(f))
        return false;
    while (!bins->starts.count && bins->amounts.count)
        f->latest.items[bins->amounts.items[--bins->amounts.count].of] = 0;
    f->first = bins->amounts.count;
    f->edge += bins->grid.step;
    hl_index_clear(&f->index);
    return hl_array_push(&bins->starts, f->first);
}

static bool count_all(filler *f, uint32_t thread, uint64_t until)
{
    uint64_t instructions = until - f->counted;
    f->counted = until;
    return !instructions || add(f, thread, HL_BIN_ALL, instructions);
}

/* Moves on to the bin that `until` ends in. What lies between goes to `of`, unless that is ALL. */
static bool advance(filler *f, uint32_t thread, uint32_t of, uint64_t until)
{
    for (;;) {
        uint64_t reached = until < f->edge ? until : f->edge;
        if (of != HL_BIN_ALL && reached > f->time && !add(f, thread, of, reached - f->time))
            return false;
        f->time = reached;
        if (reached == until)
            return true;
        if (!count_all(f, thread, reached) || !close_bin(f))
            return false;
    }
}

/*
 * Adds a path that ends past the open bin. Any instructions that do not fit after the previous
 * latch, because a callee's loop ran in between, go to the open bin.
 */
static bool add_across_bins(filler *f, uint32_t thread, const hl_execution *execution)
{
    uint32_t of = HL_BIN_FIRST_PATH + execution->path;
    uint64_t room = execution->ended_at - f->time;
    bool placed =
        execution->instructions > room
            ? add(f, thread, of, execution->instructions - room)
            : advance(f, thread, HL_BIN_ALL, execution->ended_at - execution->instructions);
    return placed && advance(f, thread, of, execution->ended_at);
}

static bool add_chunk(filler *f, const hl_replay_chunk *chunk)
{
    uint32_t thread = chunk->batch->thread;
    if (!f->bins->starts.count && !f->time)
        f->time = f->counted = chunk->from;
    for (size_t i = 0; i < chunk->execution_count; i++) {
        const hl_execution *each = &chunk->executions[i];
        if (!(each->ended_at <= f->edge
                  ? add(f, thread, HL_BIN_FIRST_PATH + each->path, each->instructions)
                  : add_across_bins(f, thread, each)))
            return false;
        f->time = each->ended_at;
    }
    return advance(f, thread, HL_BIN_ALL, chunk->to) && count_all(f, thread, chunk->to);
}

static hl_status take(void *context, const hl_replay_chunk *chunk, hl_error *err)
{
    filler *f = context;
    size_t paths;
    hl_profile_paths(f->bins->profile, &paths);
    if (!hl_array_extend(&f->latest, HL_BIN_FIRST_PATH + paths) || !add_chunk(f, chunk))
        return hl_fail_memory(err);
    return f->also ? f->also(f->context, chunk, err) : HL_OK;
}

hl_status hl_bins_fill(hl_bins *bins, const char *trace, hl_time_grid grid, size_t budget,
                       hl_error *err)
{
    return hl_bins_fill_sharing(bins, trace, grid, budget, NULL, NULL, err);
}

hl_status hl_bins_fill_sharing(hl_bins *bins, const char *trace, hl_time_grid grid, size_t budget,
                               hl_replay_taker *also, void *context, hl_error *err)
{
    *bins = (hl_bins){.grid = grid};
    HL_TRY(hl_profile_create(&bins->profile, err));
    filler f = {
        .bins = bins, .budget = budget, .edge = grid.from, .also = also, .context = context};
    hl_replay replay = {.profile = bins->profile, .take = take, .context = &f};
    hl_status status =
        hl_replay_range(&replay, trace, grid.from, hl_time_grid_edge(grid, grid.columns), err);
    while (status == HL_OK && bins->starts.count <= grid.columns)
        status = close_bin(&f) ? HL_OK : hl_fail_memory(err);
    bins->starts.count = grid.columns + 1; /* the margin has made more */
    hl_index_free(&f.index);
    free(f.latest.items);
    return status;
}

void hl_bins_free(hl_bins *bins)
{
    hl_profile_free(bins->profile);
    free(bins->amounts.items);
    free(bins->starts.items);
    *bins = (hl_bins){0};
}
