/* Paths are what hardware sees, and loops come from the graph. This relates the two. */
#include "sim/paths/loop_paths.h"

#include <inttypes.h>
#include <string.h>

#include "common/text.h"

enum {
    LEAST_DIGITS = 4, /* so that nobody takes "1" for the hottest path */
    ID_DIGITS = 16,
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

bool hl_id_prefix_matches(hl_id_prefix prefix, uint64_t id)
{
    return id >> 4 * (ID_DIGITS - prefix.digits) == prefix.value;
}

hl_status hl_find_path(const hl_profile *profile, hl_id_prefix prefix, const hl_path **path,
                       hl_error *err)
{
    size_t count;
    const hl_path *paths = hl_profile_paths(profile, &count);
    *path = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!hl_id_prefix_matches(prefix, paths[i].id))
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

static bool lies_in(const hl_loops *loops, const hl_loop *loop, const hl_path *path)
{
    return hl_loop_holds(loop, hl_loops_find(loops, path->head, path->seen_at)) &&
           hl_loop_holds(loop, hl_loops_find(loops, path->latch, path->seen_at));
}

hl_status hl_paths_of_loop(hl_ranking *own, const hl_ranking *all, const hl_loops *loops,
                           const hl_loop *loop, const hl_path *also, hl_error *err)
{
    *own = (hl_ranking){0};
    for (size_t i = 0; i < all->paths.count; i++) {
        const hl_path *path = all->paths.items[i];
        if (path != also && !lies_in(loops, loop, path))
            continue;
        if (!hl_array_push(&own->paths, path))
            return hl_fail_memory(err);
        own->count += path->count;
        own->instructions += path->instructions;
    }
    return HL_OK;
}
