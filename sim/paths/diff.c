/*
 * Pairs paths in several passes, the strictest first, each on the paths that are still unpaired. A
 * pass takes the paths' fingerprints (fingerprint.h), sorts each trace's, and merges the two lists.
 * Within a group of one shape, paths with equal positions pair up. If the function was edited and
 * both sides have equally many, they pair up by order instead:
 *
 *     one shape     before           after two lines were added at the top
 *     first path    lines 3, 5   --  lines 5, 7
 *     second path   lines 5, 7   --  lines 7, 9
 *
 * By equal positions, the old second path would wrongly pair with the new first.
 */
#include "sim/paths/diff.h"

#include <stdlib.h>

#include "common/search.h"
#include "sim/paths/fingerprint.h"

typedef struct pass {
    hl_fingerprint_basis basis;
    bool may_shift; /* pair by order alone, if a shape has as many positions on each side */
    hl_match match;
} pass;

static const pass passes[] = {
    {{.known_by = HL_KNOWN_BY_ADDRESS}, false, HL_MATCHED_BY_ADDRESS},
    {{HL_KNOWN_BY_SOURCE, .with_columns = true, .with_callers = true}, true, HL_MATCHED_BY_SOURCE},
    {{HL_KNOWN_BY_SOURCE, .with_callers = true}, false, HL_MATCHED_BY_SOURCE},
    {{.known_by = HL_KNOWN_BY_SOURCE}, false, HL_MATCHED_BY_SOURCE},
    {{.known_by = HL_KNOWN_BY_NAME}, true, HL_MATCHED_BY_CODE},
    {{.known_by = HL_KNOWN_BY_CODE}, true, HL_MATCHED_BY_CODE},
};

typedef struct candidate {
    const hl_path *path;
    hl_known_by known_by;
    bool paired;
    hl_fingerprint fingerprint;
    const int64_t *positions;
} candidate;

/* Candidates that lie together once sorted. */
typedef struct slice {
    candidate *start, *end;
} slice;

typedef struct matcher {
    const hl_diff_side *sides;
    hl_fingerprinter fingerprinters[HL_SIDES];
    HL_ARRAY(candidate) candidates[HL_SIDES];
    hl_path_order weight;
    hl_path_pairs *pairs; /* has room for a pair per candidate */
} matcher;

static int compare_positions(const candidate *a, const candidate *b)
{
    for (size_t i = 0; i < a->fingerprint.length && i < b->fingerprint.length; i++)
        if (a->positions[i] != b->positions[i])
            return a->positions[i] < b->positions[i] ? -1 : 1;
    return hl_compare(a->fingerprint.length, b->fingerprint.length);
}

static int compare_shapes(const candidate *a, const candidate *b)
{
    return hl_compare(a->fingerprint.shape, b->fingerprint.shape);
}

static int compare_fingerprints(const void *a, const void *b)
{
    return compare_shapes(a, b) ? compare_shapes(a, b) : compare_positions(a, b);
}

/* Takes the first of a slice, and all that equal it. */
static slice take_equals(slice *from, int (*compare)(const candidate *, const candidate *))
{
    slice taken = {from->start, from->start};
    while (taken.end < from->end && compare(taken.start, taken.end) == 0)
        taken.end++;
    from->start = taken.end;
    return taken;
}

/* Skips what only one side has, and takes the next group that both have. False if there is none. */
static bool take_common(slice from[HL_SIDES], int (*compare)(const candidate *, const candidate *),
                        slice taken[HL_SIDES])
{
    while (from[HL_BEFORE].start < from[HL_BEFORE].end &&
           from[HL_AFTER].start < from[HL_AFTER].end) {
        int order = compare(from[HL_BEFORE].start, from[HL_AFTER].start);
        if (order) {
            from[order < 0 ? HL_BEFORE : HL_AFTER].start++;
            continue;
        }
        for (int side = 0; side < HL_SIDES; side++)
            taken[side] = take_equals(&from[side], compare);
        return true;
    }
    return false;
}

static uint64_t weight_of(const matcher *m, int side, const hl_path *path)
{
    const hl_diff_side *own = &m->sides[side];
    if (own->weights)
        return own->weights[path - hl_profile_paths(own->profile, &(size_t){0})];
    return m->weight == HL_BY_COUNT ? path->count : path->instructions;
}

static void add_to_pair(const matcher *m, hl_path_pair *pair, int side, candidate *added)
{
    uint64_t weight = weight_of(m, side, added->path);
    if (!pair->paths[side] || weight > weight_of(m, side, pair->paths[side]))
        pair->paths[side] = added->path;
    pair->weights[side] += weight;
    pair->lacks_source |= added->known_by < HL_KNOWN_BY_SOURCE;
    added->paired = true;
}

/* If both paths are known by something surer, an earlier pass has already found them different. */
static void pair_up(matcher *m, const pass *how, const slice members[HL_SIDES])
{
    if (members[HL_BEFORE].start->known_by > how->basis.known_by &&
        members[HL_AFTER].start->known_by > how->basis.known_by)
        return;
    hl_path_pair pair = {.match = how->match};
    for (int side = 0; side < HL_SIDES; side++)
        for (candidate *each = members[side].start; each < members[side].end; each++)
            add_to_pair(m, &pair, side, each);
    m->pairs->items[m->pairs->count++] = pair;
}

/*
 * Whether to pair a group by order. Lines in a function of unchanged length have not shifted, so
 * there two look-alike cases of a switch stay two paths.
 */
static bool has_shifted(const pass *how, slice before, slice after)
{
    bool edited = how->basis.known_by != HL_KNOWN_BY_SOURCE;
    while (before.start < before.end && after.start < after.end)
        edited |= take_equals(&before, compare_positions).start->fingerprint.spans !=
                  take_equals(&after, compare_positions).start->fingerprint.spans;
    return how->may_shift && edited && before.start == before.end && after.start == after.end;
}

static void pair_within_shape(matcher *m, const pass *how, slice group[HL_SIDES])
{
    slice members[HL_SIDES];
    if (!has_shifted(how, group[HL_BEFORE], group[HL_AFTER])) {
        while (take_common(group, compare_positions, members))
            pair_up(m, how, members);
        return;
    }
    while (group[HL_BEFORE].start < group[HL_BEFORE].end) {
        for (int side = 0; side < HL_SIDES; side++)
            members[side] = take_equals(&group[side], compare_positions);
        pair_up(m, how, members);
    }
}

/* A path in a build that both traces have is matched by address or not at all. */
static bool takes_part(const candidate *each, hl_known_by needed)
{
    return !each->paired && (each->known_by == needed ||
                             (each->known_by > needed && each->known_by != HL_KNOWN_BY_ADDRESS));
}

/* Brings those that take part to the front, sorted by their fingerprints. */
static bool sort_candidates(matcher *m, int side, hl_fingerprint_basis basis, slice *sorted)
{
    hl_fingerprinter *maker = &m->fingerprinters[side];
    candidate *all = m->candidates[side].items;
    size_t count = 0;
    maker->positions.count = 0;
    for (size_t i = 0; i < m->candidates[side].count; i++) {
        candidate each = all[i];
        if (!takes_part(&each, basis.known_by))
            continue;
        if (!hl_path_fingerprint(maker, each.path, basis, &each.fingerprint))
            return false;
        all[i] = all[count];
        all[count++] = each;
    }
    for (size_t i = 0; i < count; i++)
        all[i].positions =
            all[i].fingerprint.length ? maker->positions.items + all[i].fingerprint.first : NULL;
    qsort(all, count, sizeof *all, compare_fingerprints);
    *sorted = (slice){all, all + count};
    return true;
}

static bool run_pass(matcher *m, const pass *how)
{
    slice rest[HL_SIDES];
    slice group[HL_SIDES];
    for (int side = 0; side < HL_SIDES; side++)
        if (!sort_candidates(m, side, how->basis, &rest[side]))
            return false;
    while (take_common(rest, compare_shapes, group))
        pair_within_shape(m, how, group);
    return true;
}

static bool add_candidates(matcher *m, const hl_diff_side sides[HL_SIDES], int side)
{
    m->fingerprinters[side] = (hl_fingerprinter){
        .profile = sides[side].profile,
        .symbols = sides[side].symbols,
        .modules = sides[side].modules,
        .other_modules = sides[!side].modules,
    };
    size_t count;
    const hl_path *paths = hl_profile_paths(sides[side].profile, &count);
    bool fits = hl_array_reserve(&m->candidates[side], count);
    for (size_t i = 0; fits && i < count; i++) {
        candidate each = {.path = &paths[i]};
        fits = hl_path_known_by(&m->fingerprinters[side], each.path, &each.known_by);
        m->candidates[side].items[m->candidates[side].count++] = each;
    }
    return fits;
}

static void add_unpaired(matcher *m, int side)
{
    for (size_t i = 0; i < m->candidates[side].count; i++) {
        hl_path_pair alone = {0};
        if (m->candidates[side].items[i].paired)
            continue;
        add_to_pair(m, &alone, side, &m->candidates[side].items[i]);
        m->pairs->items[m->pairs->count++] = alone;
    }
}

static uint64_t difference_of(const hl_path_pair *pair)
{
    uint64_t before = pair->weights[HL_BEFORE];
    uint64_t after = pair->weights[HL_AFTER];
    return before > after ? before - after : after - before;
}

static int compare_pairs(const void *left, const void *right)
{
    const hl_path_pair *a = left;
    const hl_path_pair *b = right;
    if (difference_of(a) != difference_of(b))
        return hl_compare(difference_of(b), difference_of(a));
    if (a->weights[HL_AFTER] != b->weights[HL_AFTER])
        return hl_compare(b->weights[HL_AFTER], a->weights[HL_AFTER]);
    return hl_compare(a->paths[a->paths[HL_AFTER] != NULL]->id,
                      b->paths[b->paths[HL_AFTER] != NULL]->id);
}

hl_status hl_diff_paths(const hl_diff_side sides[HL_SIDES], hl_path_order weight,
                        hl_path_pairs *pairs, hl_error *err)
{
    matcher m = {.sides = sides, .weight = weight, .pairs = pairs};
    bool fits =
        add_candidates(&m, sides, HL_BEFORE) && add_candidates(&m, sides, HL_AFTER) &&
        hl_array_reserve(pairs, m.candidates[HL_BEFORE].count + m.candidates[HL_AFTER].count);
    for (size_t i = 0; fits && i < HL_LENGTH(passes); i++)
        fits = run_pass(&m, &passes[i]);
    for (int side = 0; side < HL_SIDES; side++) {
        if (fits)
            add_unpaired(&m, side);
        hl_fingerprinter_free(&m.fingerprinters[side]);
        free(m.candidates[side].items);
    }
    if (!fits)
        return hl_fail_memory(err);
    qsort(pairs->items, pairs->count, sizeof(hl_path_pair), compare_pairs);
    return HL_OK;
}

/* The next of a run's programs, from *next on, whose name the other run lacks; or NULL. */
static const hl_program *next_unnamed(const hl_processes *run, const hl_processes *other,
                                      size_t *next)
{
    while (*next < run->programs.count) {
        const hl_program *program = &run->programs.items[(*next)++];
        if (!hl_processes_find_program(other, program->name))
            return program;
    }
    return NULL;
}

hl_status hl_diff_programs(const hl_processes *before, const hl_processes *after,
                           hl_program_pairs *pairs, hl_error *err)
{
    if (!hl_array_reserve(pairs, before->programs.count + after->programs.count))
        return hl_fail_memory(err);
    size_t next = 0;
    for (size_t i = 0; i < after->programs.count; i++) {
        const hl_program *later = &after->programs.items[i];
        const hl_program *earlier = hl_processes_find_program(before, later->name);
        pairs->items[pairs->count++] =
            (hl_program_pair){{earlier ? earlier : next_unnamed(before, after, &next), later}};
    }
    for (const hl_program *gone; (gone = next_unnamed(before, after, &next));)
        pairs->items[pairs->count++] = (hl_program_pair){{gone, NULL}};
    return HL_OK;
}
