/* Replays each process's allocations and frees, to find the peaks. */
#include "sim/threads/sum_heap.h"

#include "sim/threads/grouping.h"

/* A total, and its bytes in use in the current process. */
typedef struct account {
    hl_heap_total total;
    uint64_t in_use;
    uint32_t process;
} account;

typedef struct summing {
    hl_thread_run *run;
    const hl_selection *selection;
    account all;
    HL_ARRAY(account) threads, sites;
    size_t frees; /* how many have been replayed */
} summing;

static uint32_t process_of(const hl_thread_run *run, const hl_heap_block *block)
{
    return run->threads.items[block->thread].process;
}

/* A block that was freed before the range, or made after it, plays no part. */
static bool matters(const summing *s, const hl_heap_block *block)
{
    return hl_selects_thread(s->selection, block->thread) && block->start < s->selection->end &&
           (block->end > s->selection->start || block->start >= s->selection->start);
}

static void charge(summing *s, account *a, const hl_heap_block *block)
{
    uint32_t process = process_of(s->run, block);
    a->in_use = (a->process == process ? a->in_use : 0) + block->bytes;
    a->process = process;
    a->total.peak = hl_most(a->total.peak, a->in_use);
    a->total.live += block->end >= s->selection->end ? block->bytes : 0;
    if (block->start >= s->selection->start) {
        a->total.allocations++;
        a->total.bytes += block->bytes;
    }
}

/* Replays the frees that came before block number `next` was allocated. */
static void free_before(summing *s, size_t next)
{
    hl_thread_run *run = s->run;
    const hl_heap_block *coming = &run->blocks.items[next];
    for (; s->frees < run->frees.count && run->frees.items[s->frees] < next; s->frees++) {
        const hl_heap_block *block = &run->blocks.items[run->frees.items[s->frees]];
        if (process_of(run, block) != process_of(run, coming))
            continue;
        if (block->end > coming->start)
            return;
        if (matters(s, block)) {
            s->all.in_use -= block->bytes;
            s->threads.items[block->thread].in_use -= block->bytes;
            s->sites.items[hl_run_site(run, block->stack)->number].in_use -= block->bytes;
        }
    }
}

static bool replay(summing *s)
{
    if (!hl_array_extend(&s->threads, s->run->threads.count))
        return false;
    for (size_t i = 0; i < s->run->blocks.count; i++) {
        const hl_heap_block *block = &s->run->blocks.items[i];
        if (!matters(s, block))
            continue;
        size_t site = hl_run_site(s->run, block->stack)->number;
        if (!hl_array_extend(&s->sites, site + 1))
            return false;
        free_before(s, i);
        charge(s, &s->all, block);
        charge(s, &s->threads.items[block->thread], block);
        charge(s, &s->sites.items[site], block);
    }
    return true;
}

static bool list_used(hl_heap_totals *totals, const account *accounts, size_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        hl_heap_total total = accounts[i].total;
        total.owner = i;
        if ((total.allocations || total.peak) && !hl_array_push(totals, total))
            return false;
    }
    return true;
}

static int compare_totals(const void *left, const void *right)
{
    const hl_heap_total *a = left, *b = right;
    return hl_then(hl_then(hl_compare(b->bytes, a->bytes), hl_compare(b->peak, a->peak)),
                   hl_compare(a->owner, b->owner));
}

hl_status hl_sum_heap(hl_heap_summary *summary, hl_thread_run *run, const hl_selection *selection,
                      hl_error *err)
{
    *summary = (hl_heap_summary){0};
    summing s = {.run = run, .selection = selection};
    bool fits = replay(&s) && list_used(&summary->threads, s.threads.items, s.threads.count) &&
                list_used(&summary->sites, s.sites.items, s.sites.count);
    summary->all = s.all.total;
    hl_sort(&summary->sites, compare_totals);
    free(s.threads.items);
    free(s.sites.items);
    return fits ? HL_OK : hl_fail_memory(err);
}

void hl_heap_summary_free(hl_heap_summary *summary)
{
    free(summary->threads.items);
    free(summary->sites.items);
    *summary = (hl_heap_summary){0};
}
