/* Questions about a run that need no more than its arrays. */
#include "sim/threads/run.h"

const char *hl_thread_state_name(hl_thread_state state)
{
    static const char *const names[HL_STATES] = {
        "running", "ready",   "blocked", "lock",   "condition",
        "join",    "barrier", "mpi",     "asleep", "idle",
    };
    return names[state];
}

size_t hl_first_wait_from(const hl_thread *thread, uint64_t time)
{
    size_t low = 0;
    for (size_t high = thread->waits.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (thread->waits.items[middle].end < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

hl_wait *hl_last_wait(const hl_thread_run *run, uint32_t thread)
{
    const hl_thread *waiter = &run->threads.items[thread];
    return waiter->waits.count ? &waiter->waits.items[waiter->waits.count - 1] : NULL;
}

hl_wait *hl_open_wait(const hl_thread_run *run, uint32_t thread)
{
    hl_wait *last = hl_last_wait(run, thread);
    return last && last->end == UINT64_MAX ? last : NULL;
}
