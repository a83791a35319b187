/*
 * Events tell exactly when a thread waited. The rest of its time is divided by samples of two
 * counters that the kernel keeps: how long the thread has run, and how long it has been ready but
 * without a processor. Take 100 ms between two samples, with 40 ms of waits for a mutex, in which
 * the counters rose by 35 and 15 ms. The other 60 ms are then 35 running, 15 ready, and 10 blocked
 * on something unseen.
 *
 * It is an estimate, as the kernel does not say how much of either counter fell within the waits:
 * some waits spin, and all end in the run queue.
 */
#include "sim/threads/times.h"

#include <math.h>

#include "common/search.h"

enum {
    SHORTEST_SLICE = 10 * 1000 * 1000 /* ns; the kernel's accounts lag by up to a tick */
};

/* All the time between waits counts as running, and all that may spin as spinning. */
static hl_thread_times add_up_waits(const hl_thread *thread, uint64_t start, uint64_t end)
{
    hl_selection range = {.start = start, .end = end};
    hl_thread_times times = {.alive = hl_selected_time(&range, thread->start, thread->end)};
    times.in[HL_STATE_RUNNING] = times.alive;
    for (size_t i = hl_first_wait_from(thread, start);
         i < thread->waits.count && thread->waits.items[i].start < end; i++) {
        const hl_wait *wait = &thread->waits.items[i];
        uint64_t time = hl_selected_time(&range, wait->start, wait->end);
        times.waits += wait->start >= start;
        times.in[wait->state] += time;
        times.in[HL_STATE_RUNNING] -= time;
        times.spinning += wait->may_spin ? time : 0;
    }
    return times;
}

/* Where a wait may have spun, the time between waits had its fair share of a processor. */
static hl_time_slice divide(const hl_thread_times *seen, uint64_t end, double running, double ready)
{
    double busy = (double)seen->in[HL_STATE_RUNNING], may_spin = (double)seen->spinning;
    double fair = running > 0 ? busy * running / (running + ready) : 0;
    double worked = fmin(fmin(busy, running), fmax(fair, running - may_spin));
    double queued = fmin(ready, busy - worked);
    return (hl_time_slice){
        .end = end,
        .ready = busy > 0 ? queued / busy : 0,
        .blocked = busy > 0 ? (busy - worked - queued) / busy : 0,
        .spinning = may_spin > 0 ? fmin(1, (running - worked) / may_spin) : 0,
    };
}

/*
 * Works from the last sample back. A wait for a processor is booked only when it ends, so what a
 * slice has no room for belongs to the one before.
 */
bool hl_thread_slice_time(hl_thread *thread, const hl_samples *samples)
{
    uint64_t earlier_ready = 0;
    for (size_t count = samples->count; count;) {
        hl_sample last = samples->items[count - 1], first = {.time = thread->start};
        while (count && last.time - samples->items[count - 1].time < SHORTEST_SLICE)
            count--;
        if (count)
            first = samples->items[count - 1];
        uint64_t running = hl_excess(last.running, first.running);
        uint64_t ready = hl_excess(last.ready, first.ready) + earlier_ready;
        earlier_ready = hl_excess(ready, hl_excess(hl_excess(last.time, first.time), running));
        hl_thread_times seen = add_up_waits(thread, first.time, last.time);
        if (!hl_array_push(&thread->slices, divide(&seen, last.time, (double)running,
                                                   (double)(ready - earlier_ready))))
            return false;
    }
    for (size_t i = 0; i < thread->slices.count / 2; i++) {
        hl_time_slice late = thread->slices.items[i];
        thread->slices.items[i] = thread->slices.items[thread->slices.count - 1 - i];
        thread->slices.items[thread->slices.count - 1 - i] = late;
    }
    return true;
}

static uint64_t share_of(uint64_t time, double share)
{
    return hl_least(time, (uint64_t)((double)time * fmax(share, 0) + 0.5));
}

static void add_slice(hl_thread_times *times, hl_thread_times part, const hl_time_slice *slice)
{
    uint64_t *busy = &part.in[HL_STATE_RUNNING];
    part.in[HL_STATE_READY] = share_of(*busy, slice->ready);
    part.in[HL_STATE_BLOCKED] =
        hl_least(share_of(*busy, slice->blocked), *busy - part.in[HL_STATE_READY]);
    *busy -= part.in[HL_STATE_READY] + part.in[HL_STATE_BLOCKED];
    times->alive += part.alive;
    times->waits += part.waits;
    times->spinning += share_of(part.spinning, slice->spinning);
    for (int state = 0; state < HL_STATES; state++)
        times->in[state] += part.in[state];
}

hl_thread_times hl_thread_times_of(const hl_thread *thread, uint64_t start, uint64_t end)
{
    static const hl_time_slice unsampled = {.end = UINT64_MAX};
    hl_thread_times times = {0};
    for (size_t i = hl_array_count_up_to(&thread->slices, start); start < end; i++) {
        const hl_time_slice *slice =
            i < thread->slices.count ? &thread->slices.items[i] : &unsampled;
        add_slice(&times, add_up_waits(thread, start, hl_least(end, slice->end)), slice);
        start = slice->end;
    }
    return times;
}
