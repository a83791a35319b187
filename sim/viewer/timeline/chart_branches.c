/* Describes each distinct branch once, as a site. A span is [end, length, row, key, site]. */
#include "sim/viewer/timeline/chart.h"

#include <stdlib.h>

#include "common/numbering.h"
#include "sim/report/paths.h"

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
    json_t *site = json_pack("{so ss so sb}", "pc", hl_json_address(branch->pc), "kind",
                             hl_kind_name(branch->kind), "next", hl_json_address(branch->next),
                             "back", hl_branch_is_back_edge(branch));
    hl_json_add_brief_place(site, symbols, branch->pc, at->seen_at);
    if (!hl_kind_stays_in_frame(branch->kind))
        json_object_set_new(
            site, "to", hl_json_text(hl_symbols_place(symbols, branch->next, at->seen_at).label));
    return site;
}

static bool list_branches(const hl_branch_list *listed, const hl_chart_style *style,
                          const hl_legend *legend, json_t *chart)
{
    hl_numbering numbers = {0};
    json_t *sites = json_object_get(chart, "sites"), *spans = json_object_get(chart, "spans");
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
        json_array_append_new(spans, json_pack("[oooii]", hl_json_count(each->time),
                                               hl_json_count(each->branch.insns),
                                               hl_json_count(each->thread), key - HL_FIRST_KEY,
                                               (int)site));
    }
    hl_numbering_free(&numbers);
    return fits;
}

hl_status hl_chart_branches(const hl_branch_list *listed, const hl_chart_style *style,
                            json_t **chart, hl_error *err)
{
    hl_legend legend = {0};
    json_t *made = json_pack("{s[] s[]}", "sites", "spans");
    hl_status status = choose_legend(&legend, listed, style, err);
    if (status == HL_OK && !list_branches(listed, style, &legend, made))
        status = hl_fail_memory(err);
    if (status == HL_OK) {
        json_object_set(made, "keys", legend.keys);
        *chart = json_incref(made);
    }
    json_decref(made);
    hl_legend_free(&legend);
    return status;
}
