/* Sums paths into groups, a loop or a path each, and gives keys to the heaviest groups. */
#include "sim/viewer/timeline/legend.h"

#include <stdlib.h>
#include <string.h>

#include "common/numbering.h"
#include "sim/paths/spinning.h"
#include "sim/report/field_table.h"
#include "sim/report/paths.h"

enum {
    MAX_OUTCOMES = 64 /* a path can have millions */
};

// clang-format off
#define KEY(F) \
    F(id,       TEXT,    JSON, id_of(&key)) \
    F(loop,     ADDRESS, JSON, ONLY_IF(is_code, head_of(key.loop, key.path))) \
    F(outcomes, TEXT,    JSON, ONLY_IF(key.by_path, describe_outcomes(key.profile, key.path))) \
    F(waiting,  FLAG,    JSON, ONLY_IF(is_code, key.waiting)) \
    F(place,    GROUP(hl_brief_place_fields), JSON, ONLY_IF(is_code, add_place(row, &key)))
HL_FIELDS(hl_legend_key_fields, KEY, .name = "LegendKey");
// clang-format on

typedef struct group {
    uint64_t weight;
    uint32_t first_path;
    uint8_t key;
} group;

typedef struct grouping {
    const hl_profile *profile;
    const hl_path *paths;
    size_t path_count;
    uint32_t *group_of; /* by path, plus one; 0 if it is left out */
    HL_ARRAY(group) groups;
    hl_numbering loops;
} grouping;

static uint64_t head_of(const hl_loop *loop, const hl_path *path)
{
    return loop ? loop->head : path->head;
}

bool hl_chart_filter_passes(const hl_chart_filter *filter, const hl_path *path,
                            const hl_namer *namer)
{
    hl_code_filter code = filter->code;
    code.loops = namer->loops;
    return hl_code_filter_passes_path(&code, namer->symbols, path);
}

static json_t *describe_outcomes(const hl_profile *profile, const hl_path *path)
{
    char *outcomes = hl_path_outcomes(profile, path);
    if (outcomes && strlen(outcomes) > MAX_OUTCOMES)
        memcpy(outcomes + MAX_OUTCOMES - 3, "...", sizeof "...");
    return hl_json_owned_text(outcomes);
}

hl_legend_key hl_legend_key_of(const hl_profile *profile, const hl_path *path, bool by_path,
                               const hl_namer *namer)
{
    return (hl_legend_key){
        .loop = hl_loops_find_path(namer->loops, path),
        .path = path,
        .by_path = by_path,
        .profile = profile,
        .waiting = hl_path_spins(profile, path, namer->symbols),
        .symbols = namer->symbols,
    };
}

static json_t *id_of(const hl_legend_key *key)
{
    if (key->state)
        return hl_json_text(key->state);
    return key->by_path ? hl_json_id(key->path->id)
                        : hl_json_address(head_of(key->loop, key->path));
}

static void add_place(json_t *row, const hl_legend_key *key)
{
    if (key->loop && !key->by_path)
        hl_json_add_brief_loop_place(row, key->symbols, key->loop);
    else
        hl_json_add_brief_place(row, key->symbols, key->path->head, key->path->seen_at);
}

json_t *hl_legend_append_key(json_t *rows, hl_legend_key key)
{
    bool is_code = !key.state;
    json_t *row = hl_json_new_row(rows);
    HL_SET_FIELDS(row, KEY);
    return row;
}

static bool number_loop(grouping *g, const hl_path *path, const hl_namer *namer, uint32_t *number)
{
    const hl_loop *loop = hl_loops_find_path(namer->loops, path);
    return hl_numbering_get(&g->loops, (hl_triple){head_of(loop, path), loop ? loop->number : 0, 0},
                            number);
}

static bool form_groups(grouping *g, const uint64_t *weights, const hl_chart_style *style)
{
    for (uint32_t i = 0; i < g->path_count; i++) {
        if (!weights[i] || !hl_chart_filter_passes(&style->filter, &g->paths[i], style->namer))
            continue;
        uint32_t number = (uint32_t)g->groups.count;
        if ((!style->by_path && !number_loop(g, &g->paths[i], style->namer, &number)) ||
            (number == g->groups.count && !hl_array_push(&g->groups, (group){0, i, HL_KEY_OTHER})))
            return false;
        g->groups.items[number].weight += weights[i];
        g->group_of[i] = number + 1;
    }
    return true;
}

/* There can be a million groups, so they are not sorted. */
static size_t find_heaviest(const grouping *g, group *heaviest[HL_MAX_KEYS + 1])
{
    size_t count = 0;
    for (size_t i = 0; i < g->groups.count; i++) {
        size_t at = count;
        for (; at && heaviest[at - 1]->weight < g->groups.items[i].weight; at--)
            heaviest[at] = heaviest[at - 1];
        heaviest[at] = &g->groups.items[i];
        count += count < HL_MAX_KEYS;
    }
    return count;
}

static void give_keys(hl_legend *legend, const grouping *g, const hl_chart_style *style)
{
    group *heaviest[HL_MAX_KEYS + 1];
    size_t count = find_heaviest(g, heaviest);
    for (size_t i = 0; i < count; i++) {
        heaviest[i]->key = (uint8_t)(HL_FIRST_KEY + i);
        hl_legend_append_key(legend->keys,
                             hl_legend_key_of(g->profile, &g->paths[heaviest[i]->first_path],
                                              style->by_path, style->namer));
    }
    for (size_t i = 0; count && i < g->path_count; i++)
        if (g->group_of[i])
            legend->key_of[i] = g->groups.items[g->group_of[i] - 1].key;
}

hl_status hl_legend_choose(hl_legend *legend, const hl_profile *profile, const uint64_t *weights,
                           const hl_chart_style *style, hl_error *err)
{
    grouping g = {.profile = profile};
    g.paths = hl_profile_paths(profile, &g.path_count);
    g.group_of = calloc(g.path_count + 1, sizeof *g.group_of);
    *legend = (hl_legend){calloc(g.path_count + 1, sizeof *legend->key_of), json_array()};
    bool fits = g.group_of && legend->key_of && form_groups(&g, weights, style);
    if (fits)
        give_keys(legend, &g, style);
    free(g.group_of);
    free(g.groups.items);
    hl_numbering_free(&g.loops);
    return fits ? HL_OK : hl_fail_memory(err);
}

void hl_legend_free(hl_legend *legend)
{
    free(legend->key_of);
    json_decref(legend->keys);
}
