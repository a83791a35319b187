/*
 * Walks back from the end of the run. At each wait that another thread ended, the walk crosses to
 * that thread; at a thread's start, to its parent. Here main creates a worker at 10, and joins it
 * at 20:
 *
 *     time     0    10   20             80   90
 *     main     #####-----...............######      # on the path
 *     worker        ####################            - other work    . waiting
 *
 * Only work on the path can shorten the run. A second pass cuts the path wherever the number of
 * busy threads changes, and marks as serial the parts in which no other thread had work: here all
 * but 10 to 20.
 */
#include "sim/threads/critical_path.h"

#include <stdlib.h>

#include "common/search.h"
#include "sim/threads/times.h"

typedef HL_ARRAY(uint64_t) time_list;

typedef struct walk {
    hl_thread_run *run;
    HL_ARRAY(hl_critical_interval) intervals; /* last first */
    size_t *unvisited;         /* by thread: how many of its waits are still ahead of the walk */
    hl_critical_interval work; /* what the walk is in; its start is not known yet */

    time_list starts, ends; /* of the times when some thread was not waiting */
    size_t started, ended;
} walk;

/*
 * Without MPI, nothing joins one process to another. The path then keeps to the one with the thread
 * that took longest. Time blocked in the kernel does not count, or a shell would always win.
 */
static uint32_t main_process(const hl_thread_run *run)
{
    uint32_t best = 0;
    uint64_t longest = 0;
    for (size_t i = 0; run->processes.count > 1 && i < run->threads.count; i++) {
        hl_thread_times times = hl_thread_times_of(&run->threads.items[i], 0, UINT64_MAX);
        uint64_t time = times.alive - times.in[HL_STATE_BLOCKED];
        if (time >= longest) {
            longest = time;
            best = run->threads.items[i].process;
        }
    }
    return best;
}

static bool takes_part(const hl_thread_run *run, const hl_thread *thread, uint32_t process)
{
    return !thread->runtime && (run->ranks || thread->process == process);
}

/*
 * Work in other processes also keeps the path from being serial. When a thread was blocked is known
 * only roughly, so one that mostly was, such as a shell, is taken to have had no work.
 */
static bool has_work(const hl_thread_run *run, const hl_thread *thread, uint32_t process)
{
    if (takes_part(run, thread, process))
        return true;
    hl_thread_times times = hl_thread_times_of(thread, 0, UINT64_MAX);
    return !thread->runtime &&
           times.in[HL_STATE_RUNNING] + times.in[HL_STATE_READY] > times.in[HL_STATE_BLOCKED];
}

/* Of threads that end together, one that was not waiting ended the others. */
static uint32_t last_to_end(const hl_thread_run *run, uint32_t process)
{
    uint32_t last = HL_NO_THREAD;
    uint64_t best = 0;
    for (uint32_t i = 0; i < run->threads.count; i++) {
        const hl_thread *thread = &run->threads.items[i];
        bool waiting =
            thread->waits.count && thread->waits.items[thread->waits.count - 1].end == thread->end;
        uint64_t score = 2 * thread->end + (waiting ? 1 : 2);
        if (takes_part(run, thread, process) && score > best) {
            best = score;
            last = i;
        }
    }
    return last;
}

static bool add(walk *w, hl_critical_interval interval, uint64_t start, uint64_t end)
{
    interval.start = start;
    interval.end = end;
    return start >= end || hl_array_push(&w->intervals, interval);
}

static bool step_over_wait(walk *w, const hl_wait *wait)
{
    uint64_t end = hl_least(wait->end, w->work.end);
    hl_critical_interval waiting = {.thread = w->work.thread,
                                    .stack = wait->stack,
                                    .object = wait->object,
                                    .state = wait->state};
    if (!add(w, w->work, end, w->work.end))
        return false;
    if (wait->by != HL_NO_THREAD && wait->woken <= end)
        w->work = (hl_critical_interval){.end = wait->woken,
                                         .thread = wait->by,
                                         .stack = wait->by_stack,
                                         .object = wait->object};
    else
        w->work = (hl_critical_interval){
            .end = wait->start, .thread = waiting.thread, .stack = wait->stack};
    return add(w, waiting, w->work.end, end);
}

/* A new thread's first moments go to waiting for a processor. */
static bool step_over_start(walk *w, const hl_thread *thread)
{
    uint64_t start = hl_least(thread->start, w->work.end), made = hl_least(thread->made, start);
    hl_critical_interval starting = {
        .thread = w->work.thread, .stack = thread->made_at, .state = HL_STATE_READY};
    if (!add(w, w->work, start, w->work.end))
        return false;
    w->work =
        (hl_critical_interval){.end = made, .thread = thread->parent, .stack = thread->made_at};
    return thread->parent == HL_NO_THREAD || add(w, starting, made, start);
}

/* No wait is visited twice, and a parent starts before its child, so the walk ends. */
static bool walk_back(walk *w)
{
    for (size_t i = 0; i < w->run->threads.count; i++)
        w->unvisited[i] = w->run->threads.items[i].waits.count;
    while (w->work.thread != HL_NO_THREAD) {
        const hl_thread *thread = &w->run->threads.items[w->work.thread];
        size_t *left = &w->unvisited[w->work.thread];
        while (*left && thread->waits.items[*left - 1].start >= w->work.end)
            --*left;
        if (!(*left ? step_over_wait(w, &thread->waits.items[--*left])
                    : step_over_start(w, thread)))
            return false;
    }
    return true;
}

static int compare_times(const void *left, const void *right)
{
    return hl_compare(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* A thread has work to do from when it is made or woken, even before it gets a processor. */
static bool add_busy_times(walk *w, const hl_thread *thread)
{
    if (!hl_array_reserve(&w->starts, thread->waits.count + 1) ||
        !hl_array_reserve(&w->ends, thread->waits.count + 1))
        return false;
    w->starts.items[w->starts.count++] =
        thread->parent == HL_NO_THREAD ? thread->start : thread->made;
    for (size_t i = 0; i < thread->waits.count; i++) {
        const hl_wait *wait = &thread->waits.items[i];
        w->ends.items[w->ends.count++] = wait->start;
        w->starts.items[w->starts.count++] = wait->by == HL_NO_THREAD ? wait->end : wait->woken;
    }
    w->ends.items[w->ends.count++] = thread->end;
    return true;
}

/* How many threads are busy at `time`, which never goes back; and until when that holds. */
static size_t busy_at(walk *w, uint64_t time, uint64_t *until)
{
    while (w->started < w->starts.count && w->starts.items[w->started] <= time)
        w->started++;
    while (w->ended < w->ends.count && w->ends.items[w->ended] <= time)
        w->ended++;
    *until = hl_least(w->started < w->starts.count ? w->starts.items[w->started] : UINT64_MAX,
                      w->ended < w->ends.count ? w->ends.items[w->ended] : UINT64_MAX);
    return w->started - w->ended;
}

static bool add_in_pieces(walk *w, hl_critical_interval whole)
{
    hl_thread_run *run = w->run;
    for (hl_critical_interval piece = whole; piece.start < whole.end; piece.start = piece.end) {
        size_t busy = busy_at(w, piece.start, &piece.end);
        piece.end = hl_least(piece.end, whole.end);
        piece.serial =
            whole.state == HL_STATE_RUNNING ? busy <= 1 : whole.state == HL_STATE_ASLEEP && !busy;
        size_t count = run->critical_path.count;
        if (piece.start > whole.start && run->critical_path.items[count - 1].serial == piece.serial)
            run->critical_path.items[count - 1].end = piece.end;
        else if (!hl_array_push(&run->critical_path, piece))
            return false;
    }
    return true;
}

static bool find(walk *w)
{
    hl_thread_run *run = w->run;
    uint32_t process = main_process(run);
    w->work.thread = last_to_end(run, process);
    if (w->work.thread == HL_NO_THREAD)
        return true;
    w->work.end = run->threads.items[w->work.thread].end;
    if (!walk_back(w))
        return false;
    for (size_t i = 0; i < run->threads.count; i++)
        if (has_work(run, &run->threads.items[i], process) &&
            !add_busy_times(w, &run->threads.items[i]))
            return false;
    if (!w->starts.count || !w->ends.count)
        return true;
    qsort(w->starts.items, w->starts.count, sizeof(uint64_t), compare_times);
    qsort(w->ends.items, w->ends.count, sizeof(uint64_t), compare_times);
    while (w->intervals.count)
        if (!add_in_pieces(w, w->intervals.items[--w->intervals.count]))
            return false;
    return true;
}

bool hl_critical_path_find(hl_thread_run *run)
{
    walk w = {.run = run, .unvisited = calloc(run->threads.count + 1, sizeof *w.unvisited)};
    bool fits = w.unvisited && find(&w);
    free(w.unvisited);
    free(w.intervals.items);
    free(w.starts.items);
    free(w.ends.items);
    return fits;
}
