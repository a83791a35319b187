/*
 * Takes the joints from the end of the trip backwards. Each gets a list of endings: the likeliest
 * ways from it to the end. A trip has no cycle, so the lists that it needs are then complete.
 */
#include "models/naming/joining.h"

#include <math.h>
#include <stdlib.h>

enum {
    ENDINGS_KEPT = 32 /* for each joint; it bounds the work, as routes multiply */
};

typedef struct ending {
    uint64_t sum;
    double weight;
} ending;

typedef struct joint {
    size_t first, count; /* its endings, whose weights are probabilities */
    double is_trip;      /* the probability that what passes it is a trip */
} joint;

typedef struct joiner {
    hl_piece *pieces;
    size_t piece_count;
    joint *joints; /* by the place of the first piece that leaves one */
    HL_ARRAY(ending) endings;
} joiner;

static int by_start(const void *left, const void *right)
{
    const hl_piece *a = left, *b = right;
    if (a->from != b->from)
        return hl_compare(a->from, b->from);
    return a->to != b->to ? hl_compare(a->to, b->to) : hl_compare(a->sum, b->sum);
}

static int likeliest_first(const void *left, const void *right)
{
    const ending *a = left, *b = right;
    return a->weight != b->weight ? (a->weight < b->weight) * 2 - 1 : hl_compare(a->sum, b->sum);
}

/* The place of the first piece that leaves the joint, or else the count of pieces. */
static size_t first_piece(const joiner *j, uint32_t from)
{
    size_t low = 0;
    for (size_t high = j->piece_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (j->pieces[middle].from < from)
            low = middle + 1;
        else
            high = middle;
    }
    return low < j->piece_count && j->pieces[low].from == from ? low : j->piece_count;
}

/* Merges the endings from `first` on that have one sum, and returns how many are kept. */
static size_t keep_likeliest(joiner *j, size_t first)
{
    ending *list = j->endings.items + first;
    size_t count = j->endings.count - first, kept = 0;
    qsort(list, count, sizeof *list, hl_compare_keys);
    for (size_t i = 0; i < count; i++) {
        if (kept && list[kept - 1].sum == list[i].sum)
            list[kept - 1].weight += list[i].weight;
        else
            list[kept++] = list[i];
    }
    qsort(list, kept, sizeof *list, likeliest_first);
    kept = hl_least(kept, ENDINGS_KEPT);
    j->endings.count = first + kept;
    return kept;
}

/* Lists the endings of the pieces that leave a joint. Their weights are still counts. */
static bool list_endings(joiner *j, size_t first, joint *made, double *leaving)
{
    *made = (joint){.first = j->endings.count};
    *leaving = 0;
    for (size_t i = first; i < j->piece_count && j->pieces[i].from == j->pieces[first].from; i++) {
        const hl_piece *piece = &j->pieces[i];
        const joint *next = &j->joints[first_piece(j, piece->to)];
        if (!hl_array_reserve(&j->endings, next->count + 1))
            return false;
        *leaving += piece->count;
        made->is_trip += piece->to == HL_NO_TRIP ? 0 : piece->count * next->is_trip;
        if (piece->to == HL_TRIP_END)
            j->endings.items[j->endings.count++] = (ending){piece->sum, piece->count};
        for (size_t k = next->first; k < next->first + next->count; k++)
            j->endings.items[j->endings.count++] = (ending){
                piece->sum + j->endings.items[k].sum, piece->count * j->endings.items[k].weight};
    }
    made->count = keep_likeliest(j, made->first);
    return true;
}

static bool settle_joint(joiner *j, uint32_t number)
{
    size_t first = first_piece(j, number);
    joint made;
    double leaving;
    if (first == j->piece_count)
        return true;
    if (!list_endings(j, first, &made, &leaving))
        return false;
    made.is_trip /= leaving;
    for (size_t i = made.first; i < made.first + made.count; i++)
        j->endings.items[i].weight /= leaving;
    j->joints[first] = made;
    return true;
}

static bool join(joiner *j, const hl_routes *routes, uint32_t loop, hl_joined_trips *joined)
{
    hl_block_list blocks = routes->forest->loops.items[loop].blocks;
    for (size_t i = 0, latest = HL_NONE; i < blocks.count; i++) {
        uint32_t number = hl_joint_at(routes, loop, blocks.items[i]);
        if (number != latest && !settle_joint(j, number))
            return false;
        latest = number;
    }
    joint start;
    double started;
    if (!list_endings(j, first_piece(j, HL_TRIP_START), &start, &started))
        return false;
    joined->trips = (uint64_t)round(start.is_trip);
    for (size_t i = 0; i < start.count && i < HL_NAMED_ITERATIONS; i++) {
        const ending *whole = &j->endings.items[start.first + i];
        joined->commonest[joined->named++] =
            (hl_capped_slot){whole->sum, (uint64_t)round(whole->weight)};
    }
    return true;
}

bool hl_pieces_join(hl_piece *pieces, size_t count, const hl_routes *routes, uint32_t loop,
                    hl_joined_trips *joined)
{
    *joined = (hl_joined_trips){0};
    qsort(pieces, count, sizeof *pieces, by_start);
    joiner j = {pieces, count, .joints = calloc(count + 1, sizeof *j.joints)};
    bool fits = j.joints && hl_array_reserve(&j.endings, 1);
    if (fits) {
        j.joints[count].is_trip = 1; /* for the trip's end, and for a joint that no piece leaves */
        fits = join(&j, routes, loop, joined);
    }
    free(j.joints);
    free(j.endings.items);
    return fits;
}
