/*
 * Pairs in passes, the surest first. A pass gives a key to each piece of code that is still
 * unpaired, and pairs those with equal keys.
 *
 * BOLT moves a loop's blocks and drops its source lines, but cannot change how often it is entered
 * or goes round. So on the same input those two counts tell a function's loops apart.
 */
#include "sim/paths/measure_pairs.h"

#include <stdlib.h>

#include "common/search.h"

typedef struct candidate {
    uint64_t key;
    const hl_measured_code *code;
    int side;
} candidate;

typedef HL_ARRAY(candidate) candidates;

/* A key within the code's function; 0 if it takes no part. */
typedef uint64_t key_maker(const hl_measures *side, const hl_measured_code *code);

typedef struct pass {
    key_maker *key_of;
    const char *name;
    bool pairs_copies; /* several with one key pair up by weight, if both sides have as many */
} pass;

static uint64_t by_function(const hl_measures *side, const hl_measured_code *code)
{
    (void)side, (void)code;
    return 1;
}

static uint64_t by_address(const hl_measures *side, const hl_measured_code *code)
{
    const hl_loop *loop = code->loop;
    if (!hl_measures_share_build(side, loop->head, loop->seen_at))
        return 0;
    return hl_hash(1, hl_symbols_place(side->symbols, loop->head, loop->seen_at).offset) | 1;
}

/* The lines of its condition and of the calls inlined around that, each within its function. */
static uint64_t by_source(const hl_measures *side, const hl_measured_code *code)
{
    hl_frames frames;
    hl_symbols_frames(side->symbols, code->loop->test, code->loop->seen_at, &frames);
    uint64_t key = 1;
    for (const hl_frame *frame = frames.items; frame < frames.items + frames.count; frame++)
        key = hl_hash(key, (uint64_t)frame->at.line - frame->declared.source.line);
    return frames.items[frames.count - 1].at.line ? key | 1 : 0;
}

static uint64_t by_counts(const hl_measures *side, const hl_measured_code *code)
{
    (void)side;
    return hl_hash(hl_hash(1, code->entries), code->back_edges) | 1;
}

static uint64_t by_source_and_counts(const hl_measures *side, const hl_measured_code *code)
{
    uint64_t source = by_source(side, code);
    return source ? hl_hash(source, by_counts(side, code)) | 1 : 0;
}

/* Between two runs of one build, a loop that has no partner at its address has none at all. */
static uint64_t by_depth(const hl_measures *side, const hl_measured_code *code)
{
    return by_address(side, code) ? 0 : code->loop->depth;
}

static uint64_t by_counts_if_rebuilt(const hl_measures *side, const hl_measured_code *code)
{
    return by_address(side, code) ? 0 : by_counts(side, code);
}

static int compare_candidates(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->key != b->key)
        return hl_compare(a->key, b->key);
    if (a->side != b->side)
        return a->side - b->side;
    int order = hl_compare(b->code->values[HL_INSTRUCTIONS], a->code->values[HL_INSTRUCTIONS]);
    return order ? order : (a->code > b->code) - (a->code < b->code);
}

/* Leaves the unpaired ones in `rest`. `pairs` has room. */
static void run_pass(const hl_measures sides[HL_SIDES], const pass *how, candidates *rest,
                     hl_measure_pairs *pairs)
{
    candidate *all = rest->items;
    for (candidate *each = all; each < all + rest->count; each++) {
        uint64_t key = how->key_of(&sides[each->side], each->code);
        each->key = key ? hl_hash(each->code->function, key) | 1 : 0;
    }
    qsort(all, rest->count, sizeof *all, compare_candidates);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < rest->count; first = end) {
        size_t before = 0;
        for (; end < rest->count && all[end].key == all[first].key; end++)
            before += all[end].side == HL_BEFORE;
        bool pairs_up =
            all[first].key && end - first == 2 * before && (before == 1 || how->pairs_copies);
        for (size_t i = first; pairs_up && i < first + before; i++)
            pairs->items[pairs->count++] =
                (hl_measure_pair){{all[i].code, all[i + before].code}, how->name};
        for (size_t i = first; !pairs_up && i < end; i++)
            all[kept++] = all[i];
    }
    rest->count = kept;
}

static bool pair_all(const hl_measures sides[HL_SIDES], const hl_measured_list *lists[HL_SIDES],
                     const pass *passes, hl_measure_pairs *pairs)
{
    candidates rest = {0};
    size_t count = lists[HL_BEFORE]->count + lists[HL_AFTER]->count + 1;
    bool fits = hl_array_reserve(&rest, count) && hl_array_reserve(pairs, count);
    for (int side = 0; fits && side < HL_SIDES; side++)
        for (size_t i = 0; i < lists[side]->count; i++)
            rest.items[rest.count++] = (candidate){0, &lists[side]->items[i], side};
    for (; fits && passes->key_of; passes++)
        run_pass(sides, passes, &rest, pairs);
    for (size_t i = 0; i < rest.count; i++) {
        hl_measure_pair alone = {0};
        alone.sides[rest.items[i].side] = rest.items[i].code;
        pairs->items[pairs->count++] = alone;
    }
    free(rest.items);
    return fits;
}

bool hl_pair_functions(const hl_measures sides[HL_SIDES], hl_measure_pairs *pairs)
{
    static const pass passes[] = {{by_function, "name", false}, {0}};
    const hl_measured_list *lists[] = {&sides[HL_BEFORE].functions, &sides[HL_AFTER].functions};
    return pair_all(sides, lists, passes, pairs);
}

bool hl_pair_loops(const hl_measures sides[HL_SIDES], hl_measure_pairs *pairs)
{
    static const pass passes[] = {
        {by_address, "address", false},         {by_source_and_counts, "source", true},
        {by_counts_if_rebuilt, "counts", true}, {by_source, "source", true},
        {by_depth, "function", false},          {0},
    };
    const hl_measured_list *lists[] = {&sides[HL_BEFORE].loops, &sides[HL_AFTER].loops};
    return pair_all(sides, lists, passes, pairs);
}
