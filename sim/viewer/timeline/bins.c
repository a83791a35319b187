/* Time only goes forward, so one bin is open at a time, at the end of the amounts. */
#include "sim/viewer/timeline/bins.h"

#include <stdlib.h>

#include "common/index.h"
#include "sim/viewer/timeline/replay.h"

typedef struct filler {
    hl_bins *bins;
    size_t budget;
    size_t first;            /* the open bin's first amount */
    uint64_t edge;           /* where the open bin ends */
    uint64_t time;           /* all before this has been shared out */
    uint64_t counted;        /* likewise, but for HL_BIN_ALL */
    hl_index index;          /* of the open bin's amounts, counting from `first` */
    HL_ARRAY(size_t) latest; /* by `of`: the amount that it last went to, plus one */
} filler;

static hl_amount *find_or_add(filler *f, uint32_t thread, uint32_t of)
{
    hl_bins *bins = f->bins;
    uint64_t hash = hl_hash(hl_hash(0, thread), of);
    uint32_t item;
    for (hl_probe probe = hl_index_probe(&f->index, hash); hl_probe_next(&probe, &item);) {
        hl_amount *amount = &bins->amounts.items[f->first + item];
        if (amount->thread == thread && amount->of == of)
            return amount;
    }
    if (!hl_index_add(&f->index, hash, bins->amounts.count - f->first) ||
        !hl_array_push(&bins->amounts, (hl_amount){0, thread, of}))
        return NULL;
    return &bins->amounts.items[bins->amounts.count - 1];
}

/* This and the functions that follow are false when memory runs out. */
static inline bool add(filler *f, uint32_t thread, uint32_t of, uint64_t instructions)
{
    size_t latest = f->latest.items[of];
    hl_amount *amount = latest > f->first ? &f->bins->amounts.items[latest - 1] : NULL;
    if (!amount || amount->thread != thread) {
        if (!(amount = find_or_add(f, thread, of)))
            return false;
        f->latest.items[of] = (size_t)(amount - f->bins->amounts.items) + 1;
    }
    amount->instructions += instructions;
    return true;
}

static bool is_rare(const hl_amount *amount, uint64_t least)
{
    return amount->of >= HL_BIN_FIRST_PATH && amount->instructions < least;
}

/* Only about as many paths can reach `least` as a bin's part of the budget allows. */
static bool merge_rare_paths(filler *f)
{
    hl_bins *bins = f->bins;
    uint64_t least = bins->ruler.step / (f->budget / bins->ruler.columns + 1);
    for (size_t i = f->first; i < bins->amounts.count; i++) {
        hl_amount amount = bins->amounts.items[i];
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

/* What came before the ruler's start is a bin too, which is thrown away. */
static bool close_bin(filler *f)
{
    hl_bins *bins = f->bins;
    if (bins->amounts.count > f->budget / bins->ruler.columns * bins->starts.count &&
        bins->starts.count && !merge_rare_paths(f))
        return false;
    while (!bins->starts.count && bins->amounts.count)
        f->latest.items[bins->amounts.items[--bins->amounts.count].of] = 0;
    f->first = bins->amounts.count;
    f->edge += bins->ruler.step;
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

/* What it retired before another path's latch, as in a call, joins the open bin. */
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

static bool add_passage(filler *f, const hl_passage *passage)
{
    uint32_t thread = passage->batch->thread;
    if (!f->bins->starts.count && !f->time)
        f->time = f->counted = passage->from;
    for (size_t i = 0; i < passage->execution_count; i++) {
        const hl_execution *each = &passage->executions[i];
        if (!(each->ended_at <= f->edge
                  ? add(f, thread, HL_BIN_FIRST_PATH + each->path, each->instructions)
                  : add_across_bins(f, thread, each)))
            return false;
        f->time = each->ended_at;
    }
    return advance(f, thread, HL_BIN_ALL, passage->to) && count_all(f, thread, passage->to);
}

static hl_status take(void *context, const hl_passage *passage, hl_error *err)
{
    filler *f = context;
    size_t paths;
    hl_profile_paths(f->bins->profile, &paths);
    return hl_array_extend(&f->latest, HL_BIN_FIRST_PATH + paths) && add_passage(f, passage)
               ? HL_OK
               : hl_fail_memory(err);
}

hl_status hl_bins_fill(hl_bins *bins, const char *trace, hl_ruler ruler, size_t budget,
                       hl_error *err)
{
    *bins = (hl_bins){.ruler = ruler};
    HL_TRY(hl_profile_create(&bins->profile, err));
    filler f = {.bins = bins, .budget = budget, .edge = ruler.from};
    hl_replay replay = {.profile = bins->profile, .take = take, .context = &f};
    hl_status status =
        hl_replay_stretch(&replay, trace, ruler.from, hl_ruler_edge(ruler, ruler.columns), err);
    while (status == HL_OK && bins->starts.count <= ruler.columns)
        status = close_bin(&f) ? HL_OK : hl_fail_memory(err);
    bins->starts.count = ruler.columns + 1; /* the margin has made more */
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
