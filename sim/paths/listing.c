/*
 * Optimised code interleaves its lines. So within a basic block each line is listed once, where it
 * first appears, and the branch's own line comes last:
 *
 *     lines of the instructions   7 9 7 8 9 8(branch)
 *     rows                        7 9 8(branch)
 */
#include "sim/paths/listing.h"

#include <stdlib.h>
#include <string.h>

#include "common/index.h"

/* In bytes. A longer basic block comes from a trace with branches missing. */
enum {
    MAX_BLOCK = 1 << 16
};

typedef struct lister {
    hl_listing *listing;
    size_t first;       /* the first row since the last branch */
    hl_frames previous; /* of the latest row; none at the start */
} lister;

static bool is_same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_same_line(hl_source_line a, hl_source_line b)
{
    return a.line == b.line && is_same_text(a.file, b.file);
}

static bool shows(const hl_listing_row *row, const hl_frames *frames, size_t depth)
{
    return row->depth == depth && is_same_line(row->source, frames->items[depth].at) &&
           is_same_text(row->function, frames->items[depth].function);
}

static bool is_listed(const lister *l, const hl_frames *frames)
{
    for (size_t i = l->first; i < l->listing->rows.count; i++)
        if (shows(&l->listing->rows.items[i], frames, frames->count - 1))
            return true;
    return false;
}

/* How many of the outer frames stand on the same line as they did in the latest row. */
static size_t count_shared(const hl_frames *previous, const hl_frames *frames)
{
    size_t shared = 0;
    while (shared < previous->count && shared < frames->count &&
           is_same_line(previous->items[shared].at, frames->items[shared].at) &&
           is_same_text(previous->items[shared].function, frames->items[shared].function))
        shared++;
    return shared;
}

static bool add_rows(lister *l, uint64_t address, const hl_frames *frames)
{
    hl_listing *listing = l->listing;
    size_t depth = count_shared(&l->previous, frames);
    for (depth -= depth == frames->count; depth < frames->count; depth++) {
        const hl_frame *frame = &frames->items[depth];
        hl_listing_row row = {address, frame->function, frame->declared.word, frame->at,
                              .depth = depth};
        if (!hl_sources_check(listing->sources, frame, address, listing->time) ||
            !hl_array_push(&listing->rows, row))
            return false;
    }
    l->previous = *frames;
    return true;
}

/* Instructions' lengths are unknown, but a line can only change where one starts. */
static bool add_lines(lister *l, uint64_t start, uint64_t end)
{
    hl_symbols *symbols = l->listing->sources->symbols;
    hl_source_line latest = {0};
    l->first = l->listing->rows.count;
    for (uint64_t address = start; end - start <= MAX_BLOCK && address != end; address++) {
        hl_source_line source = hl_symbols_source(symbols, address, l->listing->time);
        if (!source.file)
            break;
        if (!source.line || is_same_line(source, latest))
            continue;
        latest = source;
        hl_frames frames;
        hl_symbols_frames(symbols, address, l->listing->time, &frames);
        if (!is_listed(l, &frames) && !add_rows(l, address, &frames))
            return false;
    }
    return true;
}

/* Gives the address a row even if it has no line. */
static bool add_start(lister *l, uint64_t address)
{
    hl_frames frames;
    hl_symbols_frames(l->listing->sources->symbols, address, l->listing->time, &frames);
    return frames.items[frames.count - 1].at.line || add_rows(l, address, &frames);
}

static bool add_branch(lister *l, const hl_branch *branch)
{
    hl_listing *listing = l->listing;
    hl_frames frames;
    hl_symbols_frames(listing->sources->symbols, branch->pc, listing->time, &frames);
    bool has_row = listing->rows.count > l->first &&
                   shows(&listing->rows.items[listing->rows.count - 1], &frames, frames.count - 1);
    if (!has_row && !add_rows(l, branch->pc, &frames))
        return false;
    hl_listing_row *row = &listing->rows.items[listing->rows.count - 1];
    row->address = branch->pc;
    row->has_branch = true;
    row->branch = *branch;
    return true;
}

uint64_t hl_path_block_start(const hl_profile *profile, const hl_path *path, size_t step)
{
    const hl_branch *before = step ? hl_profile_step(profile, path, step - 1) : NULL;
    uint64_t start = !before ? path->head : before->next ? before->next : before->pc + 1;
    uint64_t end = hl_profile_step(profile, path, step)->pc;
    return start < end ? start : end;
}

hl_status hl_listing_add_block(hl_listing *listing, uint64_t start, uint64_t last, hl_error *err)
{
    lister l = {.listing = listing};
    return add_lines(&l, start, last + 1) ? HL_OK : hl_fail_memory(err);
}

static void count_branch(hl_listing_row *row, const hl_branch *branch, uint64_t count)
{
    row->ran += count;
    if (branch->kind == row->branch.kind &&
        (branch->kind == HL_NOT_TAKEN || branch->next == row->branch.next))
        row->went_this_way += count;
}

static void count_outcomes(hl_listing *listing, const hl_profile *profile, const hl_index *by_pc)
{
    size_t count;
    const hl_path *paths = hl_profile_paths(profile, &count);
    for (const hl_path *path = paths; path < paths + count; path++) {
        for (size_t step = 0; step < path->length; step++) {
            const hl_branch *branch = hl_profile_step(profile, path, step);
            uint32_t row;
            for (hl_probe probe = hl_index_probe(by_pc, hl_hash(0, branch->pc));
                 hl_probe_next(&probe, &row);)
                if (listing->rows.items[row].address == branch->pc &&
                    hl_symbols_same_code(listing->sources->symbols, branch->pc, path->seen_at,
                                         listing->time))
                    count_branch(&listing->rows.items[row], branch, path->count);
        }
    }
}

hl_status hl_listing_add_path(hl_listing *listing, const hl_profile *profile, const hl_path *path,
                              size_t steps, hl_error *err)
{
    lister l = {.listing = listing};
    hl_index by_pc = {0};
    bool fits = add_start(&l, path->head);
    for (size_t step = 0; fits && step < steps; step++) {
        const hl_branch *branch = hl_profile_step(profile, path, step);
        fits = add_lines(&l, hl_path_block_start(profile, path, step), branch->pc) &&
               add_branch(&l, branch) &&
               hl_index_add(&by_pc, hl_hash(0, branch->pc), listing->rows.count - 1);
    }
    if (fits)
        count_outcomes(listing, profile, &by_pc);
    hl_index_free(&by_pc);
    return fits ? HL_OK : hl_fail_memory(err);
}

size_t hl_listing_shared_depth(const hl_listing *listing)
{
    const hl_listing_row *rows = listing->rows.items;
    size_t shared = listing->rows.count;
    for (size_t i = 0; i < listing->rows.count; i++) {
        size_t depth = rows[i].depth;
        bool calls = i + 1 < listing->rows.count && rows[i + 1].depth > depth &&
                     rows[i + 1].address == rows[i].address;
        if (depth < shared && (!calls || !is_same_line(rows[i].source, rows[depth].source) ||
                               !is_same_text(rows[i].function, rows[depth].function)))
            shared = depth;
    }
    return shared;
}
