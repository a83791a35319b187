/*
 * Reads each process's allocations and frees again, to find the peaks. A run does not keep them, as
 * a program may make billions of blocks while it has few in use.
 */
#include "sim/threads/sum_heap.h"

#include "sim/threads/allocations.h"
#include "sim/threads/grouping.h"
#include "traces/format/per_thread.h"

/* A total, and its bytes in use in the current process. */
typedef struct account {
    hl_heap_total total;
    uint64_t in_use;
} account;

typedef struct allocator {
    uint32_t thread; /* its number in the run plus 1, or 0 */
    uint32_t region; /* the stack of the OpenMP region whose team it is starting, or 0 */
} allocator;

typedef struct summing {
    hl_thread_run *run;
    const hl_selection *selection;
    account all;
    HL_ARRAY(account) threads, sites;

    /* Of the current process. */
    uint32_t process;
    uint32_t first_thread, end_thread;
    HL_PER_THREAD(allocator) allocators; /* by id */
    hl_allocations blocks;               /* of the selected threads */
    bool in_range;
} summing;

static void visit_accounts(summing *s, void (*visit)(account *))
{
    visit(&s->all);
    for (uint32_t i = s->first_thread; i < s->end_thread; i++)
        visit(&s->threads.items[i]);
    for (size_t i = 0; i < s->sites.count; i++)
        visit(&s->sites.items[i]);
}

static void raise_peak(account *a)
{
    a->total.peak = hl_most(a->total.peak, a->in_use);
}

static void close_account(account *a)
{
    a->total.live += a->in_use;
    a->in_use = 0;
}

/* The blocks that are in use when the range starts make its first peak. */
static void enter_range(summing *s)
{
    if (!s->in_range)
        visit_accounts(s, raise_peak);
    s->in_range = true;
}

static void charge(const summing *s, account *a, uint64_t bytes)
{
    a->in_use += bytes;
    if (s->in_range) {
        raise_peak(a);
        a->total.allocations++;
        a->total.bytes += bytes;
    }
}

static void release(summing *s, uint64_t address)
{
    hl_heap_block block = hl_allocations_remove(&s->blocks, address);
    if (!block.handle.serial)
        return;
    s->all.in_use -= block.bytes;
    s->threads.items[block.thread].in_use -= block.bytes;
    s->sites.items[hl_run_site(s->run, block.stack)->number].in_use -= block.bytes;
}

static bool allocate(summing *s, const hl_event *event, const allocator *by)
{
    hl_heap_block block = {
        .handle.address = event->object, .bytes = event->value, .thread = by->thread - 1};
    if (event->flags & HL_EVENT_RUNTIME || !hl_selects_thread(s->selection, block.thread))
        return true;
    if (!hl_run_add_stack(s->run, s->process, event->stack, event->position, &block.stack))
        return false;
    if (block.stack && by->region)
        block.stack = by->region;
    if (!hl_selects_stack(s->selection, s->run, block.stack))
        return true;
    size_t site = hl_run_site(s->run, block.stack)->number;
    if (!hl_array_extend(&s->sites, site + 1))
        return false;
    charge(s, &s->all, block.bytes);
    charge(s, &s->threads.items[block.thread], block.bytes);
    charge(s, &s->sites.items[site], block.bytes);
    return hl_allocations_add(&s->blocks, block);
}

/* What libgomp allocates while it starts a team counts for the region. */
static bool take(summing *s, const hl_event *event, uint64_t time)
{
    allocator *by = hl_per_thread_get(&s->allocators, event->thread);
    if (!by)
        return false;
    if (!by->thread)
        return true; /* the file was overwritten after the run was loaded */
    if (event->kind == HL_EVENT_REGION_BEGIN)
        return hl_run_add_region(s->run, s->process, event, &by->region);
    if (event->kind == HL_EVENT_WORK_BEGIN)
        by->region = 0;
    bool allocates = event->kind == HL_EVENT_ALLOCATE;
    if (!allocates && event->kind != HL_EVENT_FREE)
        return true;
    if (time > s->selection->start)
        enter_range(s);
    release(s, event->object);
    if (allocates && time == s->selection->start)
        enter_range(s);
    return !allocates || allocate(s, event, by);
}

static hl_status take_events(summing *s, hl_error *err)
{
    const hl_run_process *process = &s->run->processes.items[s->process];
    uint64_t end = hl_least(s->selection->end, process->heap_end);
    hl_event_reader_rewind(process->reader);
    hl_event_batch batch;
    hl_status status = HL_END;
    while (end && (status = hl_event_reader_next(process->reader, &batch, err)) == HL_OK) {
        for (const hl_event *event = batch.events; event < batch.events + batch.count; event++) {
            uint64_t time = hl_run_time(process, event->time);
            if (time >= end)
                return HL_OK;
            if (!take(s, event, time))
                return hl_fail_memory(err);
        }
    }
    return status == HL_END ? HL_OK : status;
}

static bool list_threads(summing *s)
{
    const hl_thread *threads = s->run->threads.items;
    hl_per_thread_free(&s->allocators);
    for (s->first_thread = s->end_thread;
         s->end_thread < s->run->threads.count && threads[s->end_thread].process == s->process;
         s->end_thread++) {
        allocator *each = hl_per_thread_get(&s->allocators, threads[s->end_thread].id);
        if (!each)
            return false;
        each->thread = s->end_thread + 1;
    }
    return true;
}

static hl_status take_processes(summing *s, hl_error *err)
{
    if (!hl_array_extend(&s->threads, s->run->threads.count))
        return hl_fail_memory(err);
    for (; s->process < s->run->processes.count; s->process++) {
        if (!list_threads(s))
            return hl_fail_memory(err);
        s->in_range = false;
        HL_TRY(take_events(s, err));
        enter_range(s);
        visit_accounts(s, close_account);
        hl_allocations_free(&s->blocks);
    }
    return HL_OK;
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
    hl_status status = take_processes(&s, err);
    if (status == HL_OK && !(list_used(&summary->threads, s.threads.items, s.threads.count) &&
                             list_used(&summary->sites, s.sites.items, s.sites.count)))
        status = hl_fail_memory(err);
    summary->all = s.all.total;
    hl_sort(&summary->sites, compare_totals);
    hl_allocations_free(&s.blocks);
    hl_per_thread_free(&s.allocators);
    free(s.threads.items);
    free(s.sites.items);
    return status;
}

void hl_heap_summary_free(hl_heap_summary *summary)
{
    free(summary->threads.items);
    free(summary->sites.items);
    *summary = (hl_heap_summary){0};
}
