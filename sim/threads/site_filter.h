/* --function and --module for a run of threads: which sites' waits, locks and blocks to count. */
#ifndef HL_SIM_THREADS_SITE_FILTER_H
#define HL_SIM_THREADS_SITE_FILTER_H

#include "sim/paths/code_filter.h"
#include "sim/threads/run.h"

/* For one run. Set `code`, and zero the rest. */
typedef struct hl_site_filter {
    hl_code_filter code;
    HL_ARRAY(uint8_t) verdicts; /* by site, as matching a name at every event would be slow */
} hl_site_filter;

/* What a selection's `sites` should be: the filter, or NULL if it passes every site. */
static inline hl_site_filter *hl_site_filter_if_set(hl_site_filter *filter)
{
    return filter->code.function || filter->code.module ? filter : NULL;
}

/* Whether the selection takes the site of that number, or the site of that stack. */
bool hl_selects_site(const hl_selection *selection, const hl_thread_run *run, uint32_t site);
bool hl_selects_stack(const hl_selection *selection, hl_thread_run *run, uint32_t stack);

void hl_site_filter_free(hl_site_filter *filter);

#endif
