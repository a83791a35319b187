/* All that is seen here is seen by sampling, so it can miss what is brief but never invents. */
#include "traces/interpose/roster.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONG_BLOCK_NS = 500000000,
    REAL_WORK_NS = 5000000 /* more than starting or ending takes */
};

/* Where the thread is among the members, or would be. */
static size_t place_of(const hl_roster *roster, uint32_t thread)
{
    size_t low = 0;
    for (size_t high = roster->members.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (roster->members.items[middle].thread < thread)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static hl_header_item *find(const hl_roster *roster, uint32_t thread)
{
    size_t at = place_of(roster, thread);
    bool found = at < roster->members.count && roster->members.items[at].thread == thread;
    return found ? &roster->members.items[at] : NULL;
}

static bool enrol(hl_roster *roster, const hl_event *start)
{
    if (!hl_array_reserve(&roster->members, 1))
        return false;
    size_t at = place_of(roster, start->thread);
    hl_header_item *member = &roster->members.items[at];
    memmove(member + 1, member, (roster->members.count++ - at) * sizeof *member);
    *member = (hl_header_item){.thread = start->thread,
                               .task = (pid_t)start->value,
                               .in_runtime = start->flags & HL_EVENT_RUNTIME};
    return true;
}

/* The thread's own samples are fresher than ours, so figures can seem to go back. */
static void rebase(hl_header_item *member, hl_event *sample)
{
    if (!member->sampled)
        member->first = (hl_task_times){sample->value, sample->extra};
    member->sampled = true;
    if (member->latest.running < sample->value) {
        member->latest.running = sample->value;
        member->last_ran = sample->time;
    }
    if (member->latest.ready < sample->extra)
        member->latest.ready = sample->extra;
    sample->value = member->latest.running - member->first.running;
    sample->extra = member->latest.ready - member->first.ready;
}

bool hl_roster_add(hl_roster *roster, hl_event *event)
{
    if (event->kind == HL_EVENT_START)
        return enrol(roster, event);
    if (event->kind != HL_EVENT_SAMPLE && event->kind != HL_EVENT_END &&
        event->kind != HL_EVENT_RESUME)
        return true;
    hl_header_item *member = find(roster, event->thread);
    if (member && event->kind == HL_EVENT_RESUME) {
        member->last_ran = event->time;
    } else if (member && event->kind == HL_EVENT_SAMPLE) {
        rebase(member, event);
    } else if (member) {
        size_t after = --roster->members.count - (size_t)(member - roster->members.items);
        memmove(member, member + 1, after * sizeof *member);
    } else if (event->kind == HL_EVENT_SAMPLE) {
        event->kind = HL_EVENT_KINDS; /* from exit, in a thread that has ended */
    }
    return true;
}

bool hl_roster_sample(const hl_roster *roster, size_t member, uint64_t time, hl_event *sample)
{
    const hl_header_item *each = &roster->members.items[member];
    hl_task_times times;
    if (!each->sampled || !hl_task_read_times((hl_task){roster->process, each->task}, &times))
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

/* If its ring is still empty afterwards, it cannot have been in a wait that it has told of. */
static bool blocks_unseen(const hl_roster *roster, const hl_header_item *member,
                          const hl_drain *drain, const hl_module_map *modules)
{
    uint64_t site = hl_task_futex_of((hl_task){roster->process, member->task}).site;
    bool caught_up = false;
    return site && hl_drain_knows(drain, member->task, &caught_up) && caught_up &&
           (!is_in_runtime(modules, site) || drain->horizon - member->last_ran > LONG_BLOCK_NS);
}

static pid_t find_stranger(const hl_roster *roster, const hl_drain *drain)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", roster->process);
    DIR *tasks = opendir(path);
    pid_t stranger = 0;
    bool caught_up;
    for (const struct dirent *entry; tasks && !stranger && (entry = readdir(tasks));) {
        pid_t task = (pid_t)strtol(entry->d_name, NULL, 10);
        if (task != roster->process && !hl_drain_knows(drain, task, &caught_up))
            stranger = task;
    }
    if (tasks)
        closedir(tasks);
    return stranger;
}

/* A thread has no ring for a moment at each end of its life, but neither sleeps nor works then. */
static bool has_lasting_stranger(hl_roster *roster, const hl_drain *drain)
{
    hl_task task = {roster->process, find_stranger(roster, drain)};
    hl_task_times times = {0};
    bool caught_up;
    if (task.id)
        hl_task_read_times(task, &times);
    if (task.id != roster->stranger) {
        roster->stranger = task.id;
        roster->strangers_time = times.running;
        return false;
    }
    return task.id &&
           (times.running > roster->strangers_time + REAL_WORK_NS || hl_task_state(task) == 'S') &&
           !hl_drain_knows(drain, task.id, &caught_up);
}

uint32_t hl_roster_inspect(hl_roster *roster, const hl_drain *drain, const hl_wait_graph *graph,
                           const hl_module_map *modules)
{
    uint32_t found = has_lasting_stranger(roster, drain) ? HL_BLIND_THREADS : 0;
    for (size_t i = 0; i < roster->members.count && !(found & HL_BLIND_FUTEX); i++) {
        const hl_header_item *member = &roster->members.items[i];
        if (member->sampled && !member->in_runtime &&
            !hl_wait_graph_is_waiting(graph, member->thread) &&
            blocks_unseen(roster, member, drain, modules))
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

/* The kernel ends a join, so its futex is never a private one. */
bool hl_roster_is_at_standstill(const hl_roster *roster, const hl_wait_graph *graph, uint64_t since)
{
    bool any_semaphore = false;
    for (size_t i = 0; i < roster->members.count; i++) {
        const hl_header_item *member = &roster->members.items[i];
        hl_object_type type = hl_wait_graph_lasting_wait(graph, member->thread, since);
        if (type == HL_OBJECT_NONE)
            return false;
        hl_task_futex futex = hl_task_futex_of((hl_task){roster->process, member->task});
        if (!futex.site || futex.timed || (futex.shared && type != HL_OBJECT_THREAD))
            return false;
        any_semaphore |= type == HL_OBJECT_SEMAPHORE || type == HL_OBJECT_FUTEX;
    }
    return !roster->stranger && !(any_semaphore && may_be_woken_by_signal(roster->process));
}

bool hl_roster_confirms(const hl_roster *roster, hl_cycle cycle)
{
    for (size_t i = 0; i < cycle.count; i++) {
        const hl_event *wait = &cycle.steps[i].wait;
        const hl_header_item *member = find(roster, wait->thread);
        if (!member)
            return false;
        char state = hl_task_state((hl_task){roster->process, member->task});
        bool may_spin = wait->type == HL_OBJECT_SPIN_LOCK || wait->type == HL_OBJECT_OMP_LOCK ||
                        wait->type == HL_OBJECT_OMP_CRITICAL;
        if (state != 'S' && !(state == 'R' && may_spin))
            return false;
    }
    return cycle.count > 0;
}

void hl_roster_free(hl_roster *roster)
{
    free(roster->members.items);
}
