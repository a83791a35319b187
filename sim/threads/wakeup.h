/* The event that is being replayed, and how it comes to count as the cause of a wait's end. */
#ifndef HL_SIM_THREADS_WAKEUP_H
#define HL_SIM_THREADS_WAKEUP_H

#include "sim/threads/run.h"

/* An event, with the numbers that the run has for its parts. */
typedef struct hl_current_event {
    const hl_event *event;
    uint64_t time;     /* from the start of the run */
    uint64_t sequence; /* counts the events replayed, from 1 */
    uint32_t process, thread, stack;
} hl_current_event;

/* What one thread did that may let another go on, such as an unlock or a send. */
typedef struct hl_wakeup {
    uint64_t time;
    uint32_t thread, stack; /* `thread` is HL_NO_THREAD if there was no such thing */
} hl_wakeup;

/* The event as a wake-up. */
static inline hl_wakeup hl_wakeup_by(const hl_current_event *now)
{
    return (hl_wakeup){now->time, now->thread, now->stack};
}

/* Of the wake-ups offered to a thread's wait, it keeps the latest that another thread gave during
 * it. */
static inline void hl_wait_offer_wakeup(hl_wait *wait, uint32_t thread, hl_wakeup wakeup)
{
    if (wakeup.thread != HL_NO_THREAD && wakeup.thread != thread && wakeup.time >= wait->woken &&
        wakeup.time <= wait->end) {
        wait->woken = wakeup.time;
        wait->by = wakeup.thread;
        wait->by_stack = wakeup.stack;
    }
}

#endif
