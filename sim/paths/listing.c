/*
 * Optimised code interleaves its lines. So within a basic block each line is listed once, where it
 * first appears, and the branch's own line comes last:
 *
 *     lines of the instructions   7 9 7 8 9 8(branch)
 *     rows                        7 9 8(branch)
 *
 * Among instructions, a line has a row each time that it starts.
 */
#include "sim/paths/listing.h"

#include <stdlib.h>
#include <string.h>

/* In bytes. A longer basic block comes from a trace with branches missing. */
enum {
    MAX_BLOCK = 1 << 16
};

typedef struct lister {
    hl_listing *listing;
    size_t first;       /* the first row since the last branch */
    hl_frames previous; /* of the latest row; none at the start */
    size_t instruction; /* the first that no step has taken */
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
    uint64_t end = step < path->length ? hl_profile_step(profile, path, step)->pc : path->latch;
    return start < end ? start : end;
}

hl_status hl_listing_add_block(hl_listing *listing, uint64_t start, uint64_t last, hl_error *err)
{
    lister l = {.listing = listing};
    return add_lines(&l, start, last + 1) ? HL_OK : hl_fail_memory(err);
}

static bool add_inner_loop(lister *l, const hl_loop *inner)
{
    hl_frames frames;
    hl_symbols_frames(l->listing->sources->symbols, inner->test, l->listing->time, &frames);
    if (!add_rows(l, inner->head, &frames))
        return false;
    l->listing->rows.items[l->listing->rows.count - 1].inner = inner;
    l->previous.count--; /* so that what follows names its line again */
    return true;
}

static bool add_instruction(lister *l, const hl_instruction *instruction)
{
    hl_frames frames;
    hl_symbols_frames(l->listing->sources->symbols, instruction->address, l->listing->time,
                      &frames);
    const hl_frame *frame = &frames.items[frames.count - 1];
    bool is_new_line = frame->at.line && (frames.count != l->previous.count ||
                                          count_shared(&l->previous, &frames) < frames.count);
    hl_listing_row row = {instruction->address,      frame->function,
                          frame->declared.word,      frame->at,
                          .depth = frames.count - 1, .instruction = instruction->text};
    return (!is_new_line || add_rows(l, instruction->address, &frames)) &&
           hl_array_push(&l->listing->rows, row);
}

/* None if they miss the step's branch: the code that ran was then not the file's. */
static size_t take_instructions(lister *l, const hl_iteration_step *step, size_t number,
                                const hl_instruction **first)
{
    const hl_instructions *all = &l->listing->instructions;
    size_t count = 0;
    for (; l->instruction < all->count && all->items[l->instruction].range == number;
         l->instruction++)
        if (all->items[l->instruction].address >= step->start && !count++)
            *first = &all->items[l->instruction];
    return count && (!step->has_branch || (*first)[count - 1].address == step->last) ? count : 0;
}

static bool add_step(lister *l, const hl_iteration_step *step, size_t number)
{
    if (step->inner)
        return add_inner_loop(l, step->inner);
    const hl_instruction *instructions = NULL;
    size_t count = take_instructions(l, step, number, &instructions);
    if (!count)
        return (number || add_start(l, step->start)) &&
               add_lines(l, step->start, step->last + !step->has_branch) &&
               (!step->has_branch || add_branch(l, &step->branch));
    for (size_t i = 0; i < count; i++)
        if (!add_instruction(l, &instructions[i]))
            return false;
    hl_listing_row *row = &l->listing->rows.items[l->listing->rows.count - 1];
    row->has_branch = step->has_branch;
    row->branch = step->branch;
    return true;
}

hl_status hl_listing_add_steps(hl_listing *listing, const hl_iteration_step *steps, size_t count,
                               hl_error *err)
{
    lister l = {.listing = listing};
    for (size_t i = 0; i < count; i++)
        if (!add_step(&l, &steps[i], i))
            return hl_fail_memory(err);
    return HL_OK;
}

/* Where a trace does not say what follows a branch, the next block starts at its second byte. */
static hl_code_range range_of(const hl_iteration_step *steps, size_t number)
{
    const hl_iteration_step *step = &steps[number];
    if (step->inner)
        return (hl_code_range){0, UINT64_MAX};
    bool starts_in_branch = number && step[-1].has_branch && step[-1].last + 1 == step->start;
    return (hl_code_range){step->start - starts_in_branch, step->last};
}

hl_status hl_listing_disassemble(hl_listing *listing, const hl_iteration_step *steps, size_t count,
                                 hl_error *err)
{
    hl_code_range *ranges = calloc(count + 1, sizeof *ranges);
    if (!ranges)
        return hl_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        ranges[i] = range_of(steps, i);
    hl_status status = hl_disassemble(&listing->instructions, listing->sources->symbols, ranges,
                                      count, listing->time, err);
    if (status != HL_OK)
        hl_instructions_free(&listing->instructions);
    free(ranges);
    return status;
}

hl_status hl_listed_steps_of_path(hl_listed_steps *steps, const hl_profile *profile,
                                  const hl_path *path, size_t count, hl_error *err)
{
    for (size_t i = 0; i < count; i++) {
        const hl_branch *branch = hl_profile_step(profile, path, i);
        hl_iteration_step step = {NULL, hl_path_block_start(profile, path, i), branch->pc, true,
                                  *branch};
        if (!hl_array_push(steps, step))
            return hl_fail_memory(err);
    }
    if (count < path->length || path->end != HL_END_BEFORE_BRANCH)
        return HL_OK;
    hl_iteration_step rest = {.start = hl_path_block_start(profile, path, count),
                              .last = path->latch - 1};
    return rest.start == path->latch || hl_array_push(steps, rest) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_listing_add_path(hl_listing *listing, const hl_profile *profile, const hl_path *path,
                              size_t steps, hl_error *err)
{
    hl_listed_steps listed = {0};
    hl_status status = hl_listed_steps_of_path(&listed, profile, path, steps, err);
    if (status == HL_OK)
        status = hl_listing_add_steps(listing, listed.items, listed.count, err);
    free(listed.items);
    return status == HL_OK ? hl_listing_count_paths(listing, profile, err) : status;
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

void hl_listing_free(hl_listing *listing)
{
    free(listing->rows.items);
    hl_instructions_free(&listing->instructions);
}
