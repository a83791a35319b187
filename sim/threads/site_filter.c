/* Matches each site's names once. A site without a function passes no filter. */
#include "sim/threads/site_filter.h"

#include "sim/threads/names.h"

enum {
    UNTRIED,
    PASSES,
    FAILS
};

bool hl_selects_site(const hl_selection *selection, const hl_thread_run *run, uint32_t site)
{
    hl_site_filter *filter = selection->sites;
    if (!filter)
        return true;
    if (site < filter->verdicts.count && filter->verdicts.items[site] != UNTRIED)
        return filter->verdicts.items[site] == PASSES;
    const hl_code_site *named = hl_run_site_numbered(run, site);
    bool passes = named->function &&
                  hl_code_filter_passes_names(&filter->code, named->function, named->module);
    if (hl_array_extend(&filter->verdicts, (size_t)site + 1))
        filter->verdicts.items[site] = passes ? PASSES : FAILS;
    return passes;
}

bool hl_selects_stack(const hl_selection *selection, hl_thread_run *run, uint32_t stack)
{
    return !selection->sites || hl_selects_site(selection, run, hl_run_site(run, stack)->number);
}

void hl_site_filter_free(hl_site_filter *filter)
{
    free(filter->verdicts.items);
}
