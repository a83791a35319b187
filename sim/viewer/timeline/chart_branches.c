/* Makes a span of each branch that ran, and describes each distinct branch once, as a site. */
#include "sim/viewer/timeline/chart.h"

#include <stdlib.h>

#include "common/numbering.h"
#include "sim/report/field_table.h"
#include "sim/report/paths.h"

// clang-format off
/* `to` names where a call or a return leads. */
#define SITE(F) \
    F(pc,    ADDRESS, JSON, branch->pc) \
    F(kind,  TEXT,    JSON, hl_kind_name(branch->kind)) \
    F(next,  ADDRESS, JSON, branch->next) \
    F(back,  FLAG,    JSON, hl_branch_is_back_edge(branch)) \
    F(place, GROUP(hl_brief_place_fields), JSON, \
      hl_json_add_brief_place(site, symbols, branch->pc, at->seen_at)) \
    F(to,    TEXT,    JSON, \
      ONLY_IF(leaves, hl_json_text(hl_symbols_place(symbols, branch->next, at->seen_at).label)))
static HL_FIELDS(site_fields, SITE, .name = "BranchSite");
// clang-format on

static bool is_wanted(const hl_chart_style *style, const hl_timed_branch *branch)
{
    return !style->filter.thread || branch->thread == style->filter.thread;
}

static hl_status choose_legend(hl_legend *legend, const hl_branch_list *listed,
                               const hl_chart_style *style, hl_error *err)
{
    size_t paths;
    hl_profile_paths(listed->profile, &paths);
    uint64_t *weights = calloc(paths + 1, sizeof *weights);
    if (!weights)
        return hl_fail_memory(err);
    for (size_t i = 0; i < listed->branches.count; i++) {
        const hl_timed_branch *each = &listed->branches.items[i];
        if (each->path != HL_NO_PATH && is_wanted(style, each))
            weights[each->path] += each->branch.insns;
    }
    hl_status status = hl_legend_choose(legend, listed->profile, weights, style, err);
    free(weights);
    return status;
}

static json_t *describe_site(const hl_timed_branch *at, hl_symbols *symbols)
{
    const hl_branch *branch = &at->branch;
    bool leaves = !hl_kind_stays_in_frame(branch->kind);
    json_t *site = json_object();
    HL_SET_FIELDS(site, SITE);
    return site;
}

static bool list_branches(const hl_branch_list *listed, const hl_chart_style *style,
                          const hl_legend *legend, json_t *sites, json_t *spans,
                          hl_key_times *times)
{
    hl_numbering numbers = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < listed->branches.count; i++) {
        const hl_timed_branch *each = &listed->branches.items[i];
        hl_triple identity = {each->branch.pc, each->branch.next, each->branch.kind};
        uint32_t site;
        if (!is_wanted(style, each) || !(fits = hl_numbering_get(&numbers, identity, &site)))
            continue;
        if (site == json_array_size(sites))
            json_array_append_new(sites, describe_site(each, style->namer->symbols));
        int key = each->path == HL_NO_PATH ? HL_KEY_HIDDEN : legend->key_of[each->path];
        double time =
            (double)hl_key_times_overlap(times, each->time - each->branch.insns, each->time);
        times->all += time;
        times->by_key[key] += time;
        json_array_append_new(spans, json_pack("[oooii]", hl_json_count(each->time),
                                               hl_json_count(each->branch.insns),
                                               hl_json_count(each->thread), key - HL_FIRST_KEY,
                                               (int)site));
    }
    hl_numbering_free(&numbers);
    return fits;
}

hl_status hl_chart_branches(const hl_branch_list *listed, hl_time_grid grid,
                            const hl_chart_style *style, json_t **chart, hl_error *err)
{
    hl_legend legend = {0};
    hl_key_times times = {.from = style->from, .to = style->to};
    json_t *sites = json_array(), *spans = json_array();
    hl_status status = choose_legend(&legend, listed, style, err);
    if (status == HL_OK && !list_branches(listed, style, &legend, sites, spans, &times))
        status = hl_fail_memory(err);
    *chart =
        hl_json_chart(&(hl_chart){grid, json_incref(legend.keys), .spans = spans, .sites = sites,
                                  .shares = hl_json_shares(&times, HL_CHART_COLOURS)});
    hl_legend_free(&legend);
    return status;
}
