/* This samples /proc, so it can miss what is brief, but what it reports did happen. */
#include "traces/interpose/thread_table.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONG_BLOCK_NS = 500000000,
    REAL_WORK_NS = 5000000 /* more than starting or ending takes */
};

/* Where the thread is among the entries, or would be. */
static size_t place_of(const hl_thread_table *table, uint32_t thread)
{
    size_t low = 0;
    for (size_t high = table->entries.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (table->entries.items[middle].thread < thread)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static hl_thread_entry *find(const hl_thread_table *table, uint32_t thread)
{
    size_t at = place_of(table, thread);
    bool found = at < table->entries.count && table->entries.items[at].thread == thread;
    return found ? &table->entries.items[at] : NULL;
}

static bool insert(hl_thread_table *table, const hl_event *start)
{
    if (!hl_array_reserve(&table->entries, 1))
        return false;
    size_t at = place_of(table, start->thread);
    hl_thread_entry *entry = &table->entries.items[at];
    memmove(entry + 1, entry, (table->entries.count++ - at) * sizeof *entry);
    *entry = (hl_thread_entry){.thread = start->thread,
                               .task = (pid_t)start->value,
                               .in_runtime = start->flags & HL_EVENT_RUNTIME};
    return true;
}

/* The thread's own samples are fresher than ours, so figures can seem to go back. */
static void rebase(hl_thread_entry *entry, hl_event *sample)
{
    if (!entry->sampled)
        entry->first = (hl_task_times){sample->value, sample->extra};
    entry->sampled = true;
    if (entry->latest.running < sample->value) {
        entry->latest.running = sample->value;
        entry->last_ran = sample->time;
    }
    if (entry->latest.ready < sample->extra)
        entry->latest.ready = sample->extra;
    sample->value = entry->latest.running - entry->first.running;
    sample->extra = entry->latest.ready - entry->first.ready;
}

bool hl_thread_table_add(hl_thread_table *table, hl_event *event)
{
    if (event->kind == HL_EVENT_START)
        return insert(table, event);
    if (event->kind != HL_EVENT_SAMPLE && event->kind != HL_EVENT_END &&
        event->kind != HL_EVENT_RESUME)
        return true;
    hl_thread_entry *entry = find(table, event->thread);
    if (entry && event->kind == HL_EVENT_RESUME) {
        entry->last_ran = event->time;
    } else if (entry && event->kind == HL_EVENT_SAMPLE) {
        rebase(entry, event);
    } else if (entry) {
        size_t after = --table->entries.count - (size_t)(entry - table->entries.items);
        memmove(entry, entry + 1, after * sizeof *entry);
    } else if (event->kind == HL_EVENT_SAMPLE) {
        event->kind = HL_EVENT_KINDS; /* taken in exit, after the thread has ended */
    }
    return true;
}

bool hl_thread_table_sample(const hl_thread_table *table, size_t entry, uint64_t time,
                            hl_event *sample)
{
    const hl_thread_entry *each = &table->entries.items[entry];
    hl_task_times times;
    if (!each->sampled || !hl_task_read_times((hl_task_id){table->process, each->task}, &times))
        return false;
    *sample = (hl_event){
        time, time, each->thread, HL_EVENT_SAMPLE, .value = times.running, .extra = times.ready};
    return true;
}

/* These have locks of their own, for malloc or stdio, on which any program blocks now and then. */
static bool is_in_runtime(const hl_module_map *modules, uint64_t address)
{
    const hl_mapped_module *mapped = hl_module_map_find(modules, address, modules->latest);
    const char *name = mapped ? strrchr(mapped->module.path, '/') : NULL;
    return name && (strncmp(name, "/libc.so", 8) == 0 || strncmp(name, "/libgomp", 8) == 0);
}

/* Whether it blocks in a futex with no event to say so. The ring is checked last, as one may be
 * unread. */
static bool blocks_unseen(const hl_thread_table *table, const hl_thread_entry *entry,
                          const hl_ring_merge *merge, const hl_module_map *modules)
{
    uint64_t site = hl_task_futex_of((hl_task_id){table->process, entry->task}).site;
    bool caught_up = false;
    return site && hl_ring_merge_has_task(merge, entry->task, &caught_up) && caught_up &&
           (!is_in_runtime(modules, site) || merge->horizon - entry->last_ran > LONG_BLOCK_NS);
}

static pid_t find_unknown_task(const hl_thread_table *table, const hl_ring_merge *merge)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", table->process);
    DIR *tasks = opendir(path);
    pid_t unknown_task = 0;
    bool caught_up;
    for (const struct dirent *entry; tasks && !unknown_task && (entry = readdir(tasks));) {
        pid_t task = (pid_t)strtol(entry->d_name, NULL, 10);
        if (task != table->process && !hl_ring_merge_has_task(merge, task, &caught_up))
            unknown_task = task;
    }
    if (tasks)
        closedir(tasks);
    return unknown_task;
}

/* A thread has no ring for a moment at each end of its life, but neither sleeps nor works then. */
static bool has_lasting_unknown_task(hl_thread_table *table, const hl_ring_merge *merge)
{
    hl_task_id task = {table->process, find_unknown_task(table, merge)};
    hl_task_times times = {0};
    bool caught_up;
    if (task.id)
        hl_task_read_times(task, &times);
    if (task.id != table->unknown_task) {
        table->unknown_task = task.id;
        table->unknown_task_time = times.running;
        return false;
    }
    return task.id &&
           (times.running > table->unknown_task_time + REAL_WORK_NS ||
            hl_task_state(task) == 'S') &&
           !hl_ring_merge_has_task(merge, task.id, &caught_up);
}

uint32_t hl_thread_table_inspect(hl_thread_table *table, const hl_ring_merge *merge,
                                 const hl_wait_graph *graph, const hl_module_map *modules)
{
    uint32_t found = has_lasting_unknown_task(table, merge) ? HL_BLIND_THREADS : 0;
    for (size_t i = 0; i < table->entries.count && !(found & HL_BLIND_FUTEX); i++) {
        const hl_thread_entry *entry = &table->entries.items[i];
        if (entry->sampled && !entry->in_runtime &&
            !hl_wait_graph_is_waiting(graph, entry->thread) &&
            blocks_unseen(table, entry, merge, modules))
            found |= HL_BLIND_FUTEX;
    }
    return found;
}

/* A handler may post to a semaphore. Those for Ctrl-C and for faults are no part of the work. */
static bool may_be_woken_by_signal(pid_t process)
{
    static const int harmless[] = {SIGINT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    uint64_t caught = hl_proc_caught_signals(process);
    for (size_t i = 0; i < HL_LENGTH(harmless); i++)
        caught &= ~(UINT64_C(1) << (harmless[i] - 1));
    for (int own = __SIGRTMIN; own < SIGRTMIN; own++) /* the C library's */
        caught &= ~(UINT64_C(1) << (own - 1));
    return caught != 0;
}

/* The kernel ends a join, so its futex is never a private one. A lock may spin, and have none. */
static bool only_own_threads_can_wake(hl_task_id task, hl_object_type type)
{
    if (type == HL_OBJECT_THREAD)
        return true;
    hl_task_futex futex = hl_task_futex_of(task);
    bool may_lack_futex =
        hl_object_is_lock(type) || type == HL_OBJECT_OMP_BARRIER || type == HL_OBJECT_OMP_IDLE;
    return futex.site ? !futex.timed && !futex.shared : may_lack_futex;
}

/* MPI's own threads run none of the program's code. */
bool hl_thread_table_is_at_standstill(const hl_thread_table *table, const hl_wait_graph *graph,
                                      uint64_t since)
{
    bool any_semaphore = false;
    for (size_t i = 0; i < table->entries.count; i++) {
        const hl_thread_entry *entry = &table->entries.items[i];
        hl_object_type type = hl_wait_graph_lasting_wait(graph, entry->thread, since);
        if (entry->in_runtime)
            continue;
        if (type == HL_OBJECT_NONE ||
            !only_own_threads_can_wake((hl_task_id){table->process, entry->task}, type))
            return false;
        any_semaphore |= type == HL_OBJECT_SEMAPHORE || type == HL_OBJECT_FUTEX;
    }
    return !table->unknown_task && !(any_semaphore && may_be_woken_by_signal(table->process));
}

bool hl_thread_table_confirms_cycle(const hl_thread_table *table, hl_cycle cycle)
{
    for (size_t i = 0; i < cycle.count; i++) {
        const hl_event *wait = &cycle.steps[i].wait;
        const hl_thread_entry *entry = find(table, wait->thread);
        if (!entry)
            return false;
        char state = hl_task_state((hl_task_id){table->process, entry->task});
        bool may_spin = wait->type == HL_OBJECT_SPIN_LOCK || wait->type == HL_OBJECT_OMP_LOCK ||
                        wait->type == HL_OBJECT_OMP_CRITICAL;
        if (state != 'S' && !(state == 'R' && may_spin))
            return false;
    }
    return cycle.count > 0;
}

void hl_thread_table_free(hl_thread_table *table)
{
    free(table->entries.items);
}
