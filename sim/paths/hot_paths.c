/* Ties are broken by the other weight, then by head and id, so the order is always the same. */
#include "sim/paths/hot_paths.h"

#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "sim/paths/spinning.h"

const char *const hl_path_order_names[] = {
    [HL_BY_COUNT] = "count", [HL_BY_INSTRUCTIONS] = "instructions", NULL};

const char *hl_path_end_name(hl_path_end end)
{
    static const char *const names[] = {
        [HL_END_BACK_EDGE] = "back-edge",         [HL_END_RETURN] = "return",
        [HL_END_INDIRECT_JUMP] = "indirect-jump", [HL_END_TAKEN_BRANCH] = "taken-branch",
        [HL_END_BEFORE_BRANCH] = "before-branch",
    };
    return names[end];
}

static int compare_paths(const void *left, const void *right, void *order)
{
    const hl_path *a = *(const hl_path *const *)left;
    const hl_path *b = *(const hl_path *const *)right;
    int by_count = hl_compare(b->count, a->count);
    int by_instructions = hl_compare(b->instructions, a->instructions);
    if (by_count && (*(hl_path_order *)order == HL_BY_COUNT || !by_instructions))
        return by_count;
    if (by_instructions)
        return by_instructions;
    return a->head != b->head ? hl_compare(a->head, b->head) : hl_compare(a->id, b->id);
}

hl_status hl_rank_paths(const hl_profile *profile, hl_path_order order,
                        const hl_code_filter *filter, hl_symbols *symbols, hl_ranking *ranking,
                        hl_error *err)
{
    size_t count;
    const hl_path *paths = hl_profile_paths(profile, &count);
    *ranking = (hl_ranking){0};
    if (!hl_array_reserve(&ranking->paths, count))
        return hl_fail_memory(err);
    const hl_path **ranked = ranking->paths.items;
    size_t working = 0, waiting = 0; /* paths that spin are gathered at the array's end */
    for (size_t i = 0; i < count; i++) {
        bool spins = hl_path_spins(profile, &paths[i], symbols);
        ranking->waiting += spins ? paths[i].instructions : 0;
        ranking->count += paths[i].count;
        ranking->instructions += paths[i].instructions;
        if (hl_code_filter_passes_path(filter, symbols, &paths[i]))
            ranked[spins ? count - ++waiting : working++] = &paths[i];
    }
    memmove(ranked + working, ranked + count - waiting, waiting * sizeof(const hl_path *));
    qsort_r(ranked, working, sizeof(const hl_path *), compare_paths, &order);
    qsort_r(ranked + working, waiting, sizeof(const hl_path *), compare_paths, &order);
    ranking->paths.count = working + waiting;
    return HL_OK;
}

char *hl_path_outcomes(const hl_profile *profile, const hl_path *path)
{
    char *outcomes = calloc((size_t)path->length + 1, 1);
    for (size_t step = 0, used = 0; outcomes && step < path->length; step++) {
        hl_kind kind = hl_profile_step(profile, path, step)->kind;
        if (hl_kind_is_conditional(kind))
            outcomes[used++] = kind == HL_TAKEN ? 'T' : 'N';
    }
    return outcomes;
}

bool hl_path_crosses_functions(const hl_profile *profile, const hl_path *path, hl_symbols *symbols)
{
    hl_place head = hl_symbols_place(symbols, path->head, path->seen_at);
    for (size_t step = 0; step < path->length; step++) {
        const hl_branch *branch = hl_profile_step(profile, path, step);
        uint64_t reached = branch->kind == HL_NOT_TAKEN || !hl_path_knows_target(path, step)
                               ? branch->pc
                               : branch->next;
        hl_place place = hl_symbols_place(symbols, reached, path->seen_at);
        if (!hl_place_same_function(&head, &place))
            return true;
    }
    return false;
}
