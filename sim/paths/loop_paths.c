/* Each path is a link from its head to the next one. A loop is a set of heads that reach each
 * other. */
#include "sim/paths/loop_paths.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "common/text.h"

enum {
    LEAST_DIGITS = 4, /* so that nobody takes "1" for the hottest path */
    ID_DIGITS = 16,
    RARITY = 100, /* a way back that is so much rarer than the path is a last resort */
};

hl_status hl_id_prefix_parse(const char *text, hl_id_prefix *prefix, hl_error *err)
{
    size_t digits = strlen(text);
    if (digits < LEAST_DIGITS || digits > ID_DIGITS || !hl_text_digits(text, 16, &prefix->value))
        return hl_misuse(err,
                         "'%.40s' is not a path's id; give %d or more of the hexadecimal digits "
                         "that 'hotloop profile' lists",
                         text, LEAST_DIGITS);
    prefix->digits = (int)digits;
    return HL_OK;
}

hl_status hl_find_path(const hl_profile *profile, hl_id_prefix prefix, const hl_path **path,
                       hl_error *err)
{
    size_t count;
    const hl_path *paths = hl_profile_paths(profile, &count);
    *path = NULL;
    for (size_t i = 0; i < count; i++) {
        if (paths[i].id >> 4 * (ID_DIGITS - prefix.digits) != prefix.value)
            continue;
        if (*path)
            return hl_fail(err,
                           "both %016" PRIx64 " and %016" PRIx64 " start so; give more of the id",
                           (*path)->id, paths[i].id);
        *path = &paths[i];
    }
    if (!*path)
        return hl_fail(err, "no path's id starts with %0*" PRIx64 "; 'hotloop profile' lists them",
                       prefix.digits, prefix.value);
    return HL_OK;
}

typedef struct link {
    uint64_t from, to, count;
    bool followed;
} link;

/* All links one way round, sorted by `from`. */
typedef struct web {
    HL_ARRAY(link) links;
    HL_ARRAY(uint64_t) pending; /* has room for a head per link, and one more */
} web;

static uint64_t next_head(const hl_profile *profile, const hl_path *path)
{
    return hl_profile_step(profile, path, path->length - 1)->next;
}

static int compare_links(const void *left, const void *right)
{
    return hl_compare(((const link *)left)->from, ((const link *)right)->from);
}

static bool spin(web *w, const hl_ranking *ranking, const hl_profile *profile, bool backwards)
{
    if (!hl_array_reserve(&w->links, ranking->paths.count) ||
        !hl_array_reserve(&w->pending, ranking->paths.count + 1))
        return false;
    for (size_t i = 0; i < ranking->paths.count; i++) {
        uint64_t ends[] = {ranking->paths.items[i]->head,
                           next_head(profile, ranking->paths.items[i])};
        w->links.items[w->links.count++] =
            (link){ends[backwards], ends[!backwards], ranking->paths.items[i]->count, false};
    }
    qsort(w->links.items, w->links.count, sizeof(link), compare_links);
    return true;
}

/* Follows every link that can be reached from `start` through heads of at least `floor`, but goes
 * no further by one rarer than `least`. */
static void explore(web *w, uint64_t start, uint64_t floor, uint64_t least)
{
    for (size_t i = 0; i < w->links.count; i++)
        w->links.items[i].followed = false;
    w->pending.items[w->pending.count++] = start;
    while (w->pending.count) {
        uint64_t head = w->pending.items[--w->pending.count];
        link *each = w->links.items + hl_array_count_up_to(&w->links, head);
        while (head >= floor && each > w->links.items && (--each)->from == head &&
               !each->followed) {
            each->followed = true;
            if (each->count >= least)
                w->pending.items[w->pending.count++] = each->to;
        }
    }
}

static bool was_reached(const web *w, uint64_t head)
{
    size_t after = hl_array_count_up_to(&w->links, head);
    return after && w->links.items[after - 1].from == head && w->links.items[after - 1].followed;
}

/* The highest floor at which `from` still leads to `to`; 0 if there is none above that. */
static uint64_t highest_floor(web *forwards, uint64_t from, uint64_t to, uint64_t least)
{
    uint64_t low = 0;
    for (uint64_t high = from < to ? from : to; low < high;) {
        uint64_t floor = high - (high - low) / 2;
        explore(forwards, from, floor, least);
        if (was_reached(forwards, to))
            low = floor;
        else
            high = floor - 1;
    }
    return low;
}

static void keep_same_code(hl_ranking *ranking, uint64_t time, hl_symbols *symbols)
{
    size_t kept = 0;
    for (size_t i = 0; i < ranking->paths.count; i++) {
        const hl_path *each = ranking->paths.items[i];
        if (hl_symbols_same_code(symbols, each->head, each->seen_at, time))
            ranking->paths.items[kept++] = each;
    }
    ranking->paths.count = kept;
}

/* The loop through `path`, which starts at `head`; or without one, the loop that `head` tops. */
static void keep_loop(hl_ranking *ranking, const hl_profile *profile, uint64_t head,
                      const hl_path *path, web *forwards, web *backwards)
{
    uint64_t next = path ? next_head(profile, path) : head;
    uint64_t floor = path ? highest_floor(forwards, next, head, path->count / RARITY) : head;
    if (!floor)
        floor = highest_floor(forwards, next, head, 0);
    explore(forwards, next, floor, 0);
    explore(backwards, head, floor, 0);
    bool has_loop = was_reached(forwards, head);
    hl_ranking kept = {.paths = ranking->paths};
    kept.paths.count = 0;
    for (size_t i = 0; i < ranking->paths.count; i++) {
        const hl_path *each = ranking->paths.items[i];
        if ((path && each == path) || (has_loop && was_reached(forwards, each->head) &&
                                       was_reached(backwards, next_head(profile, each)))) {
            kept.paths.items[kept.paths.count++] = each;
            kept.count += each->count;
            kept.instructions += each->instructions;
        }
    }
    *ranking = kept;
}

static hl_status keep(hl_ranking *ranking, const hl_profile *profile, uint64_t head,
                      const hl_path *path, hl_error *err)
{
    web forwards = {0};
    web backwards = {0};
    bool fits =
        spin(&forwards, ranking, profile, false) && spin(&backwards, ranking, profile, true);
    if (fits)
        keep_loop(ranking, profile, head, path, &forwards, &backwards);
    free(forwards.links.items);
    free(forwards.pending.items);
    free(backwards.links.items);
    free(backwards.pending.items);
    return fits ? HL_OK : hl_fail_memory(err);
}

hl_status hl_keep_loop_of(hl_ranking *ranking, const hl_profile *profile, const hl_path *path,
                          hl_symbols *symbols, hl_error *err)
{
    keep_same_code(ranking, path->seen_at, symbols);
    return keep(ranking, profile, path->head, path, err);
}

hl_status hl_keep_loop_at(hl_ranking *ranking, const hl_profile *profile, uint64_t head,
                          uint64_t time, hl_symbols *symbols, hl_error *err)
{
    keep_same_code(ranking, time, symbols);
    return keep(ranking, profile, head, NULL, err);
}
