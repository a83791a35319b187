/*
 * Most trips repeat the one before, so those that are to be predicted are taken in streaks. Others
 * are counted one by one, which costs less than the processor's wrong guesses at where streaks end.
 */
#include "models/loops/iterations.h"

#include <pthread.h>
#include <stdlib.h>

#include "common/array.h"

enum {
    BUFFER_TRIPS = 1 << 16,
    FEW_TRIPS =
        1 << 9, /* that stay in the first-level cache, for when no other thread takes them */
};

typedef struct loop_tables {
    hl_variety_counter own, through_calls;
    hl_predictor predictor;
    uint64_t streaks, visitors;
} loop_tables;

/* The latest trips of one thread in one loop. */
typedef struct visitor {
    uint64_t route, callees;
    uint64_t same_route, same_calls; /* trips in a row that are not yet counted */
    uint32_t loop;
    bool has_counted;
    hl_iteration_history history;
} visitor;

struct hl_iterations {
    HL_ARRAY(loop_tables) loops;
    HL_ARRAY(visitor) visitors;
    bool in_full, out_of_memory;

    hl_trip buffers[2][BUFFER_TRIPS];
    unsigned filling;
    const hl_trip *first, *end; /* what the second thread is to take */
    pthread_t thread;
    bool is_busy;
};

hl_iterations *hl_iterations_create(size_t loops, bool in_full)
{
    hl_iterations *iterations = calloc(1, sizeof *iterations);
    if (!iterations || !hl_array_extend(&iterations->loops, loops)) {
        free(iterations);
        return NULL;
    }
    iterations->in_full = in_full;
    return iterations;
}

bool hl_iterations_are_in_full(const hl_iterations *iterations)
{
    return iterations->in_full;
}

static bool count_through_calls(loop_tables *tables, visitor *by)
{
    uint64_t count = by->same_calls;
    by->same_calls = 0;
    return hl_variety_count(&tables->through_calls, hl_hash(1, by->route) + by->callees, count);
}

static bool count_streak(loop_tables *tables, visitor *by)
{
    uint64_t count = by->same_route;
    by->same_route = 0;
    tables->visitors += !by->has_counted;
    by->has_counted = true;
    tables->streaks++;
    return hl_variety_count(&tables->own, by->route, count) &&
           hl_predictor_add(&tables->predictor, &by->history, by->route, count);
}

static inline bool count_alone(loop_tables *tables, visitor *by, const hl_trip *trip)
{
    tables->streaks += (trip->route != by->route) | !by->has_counted;
    if (!by->has_counted)
        tables->visitors++;
    by->has_counted = true;
    by->route = trip->route;
    return hl_variety_count(&tables->own, trip->route, 1);
}

static inline bool take_trip(hl_iterations *iterations, const hl_trip *trip)
{
    if (!hl_array_extend(&iterations->visitors, (size_t)trip->visitor + 1))
        return false;
    visitor *by = &iterations->visitors.items[trip->visitor];
    if (!iterations->in_full)
        return count_alone(&iterations->loops.items[trip->loop], by, trip);
    if ((trip->route != by->route || trip->callees != by->callees) && by->same_route) {
        loop_tables *tables = &iterations->loops.items[trip->loop];
        if (!count_through_calls(tables, by) ||
            (trip->route != by->route && !count_streak(tables, by)))
            return false;
    }
    by->route = trip->route;
    by->callees = trip->callees;
    by->loop = trip->loop;
    by->same_route++;
    by->same_calls++;
    return true;
}

static void *take_trips(void *context)
{
    hl_iterations *iterations = context;
    bool fits = !iterations->out_of_memory;
    for (const hl_trip *trip = iterations->first, *end = iterations->end; fits && trip < end;
         trip++)
        fits = take_trip(iterations, trip);
    iterations->out_of_memory = !fits;
    return NULL;
}

static void wait_for_thread(hl_iterations *iterations)
{
    if (iterations->is_busy)
        pthread_join(iterations->thread, NULL);
    iterations->is_busy = false;
}

static void set_task(hl_iterations *iterations, const hl_trip *end)
{
    wait_for_thread(iterations);
    iterations->first = iterations->buffers[iterations->filling];
    iterations->end = end;
    iterations->filling ^= 1;
}

hl_trip *hl_iterations_take(hl_iterations *iterations, const hl_trip *end, hl_trip **limit)
{
    if (end) {
        set_task(iterations, end);
        iterations->is_busy = iterations->in_full && pthread_create(&iterations->thread, NULL,
                                                                    take_trips, iterations) == 0;
        if (!iterations->is_busy)
            take_trips(iterations);
    }
    hl_trip *buffer = iterations->buffers[iterations->filling];
    *limit = buffer + (iterations->in_full ? BUFFER_TRIPS : FEW_TRIPS);
    return buffer;
}

bool hl_iterations_finish(hl_iterations *iterations, const hl_trip *end)
{
    set_task(iterations, end);
    take_trips(iterations);
    bool fits = !iterations->out_of_memory;
    for (size_t i = 0; fits && i < iterations->visitors.count; i++) {
        visitor *by = &iterations->visitors.items[i];
        loop_tables *tables = &iterations->loops.items[by->loop];
        fits = !by->same_route || (count_through_calls(tables, by) && count_streak(tables, by));
    }
    return fits;
}

hl_iteration_figures hl_iterations_figures(const hl_iterations *iterations, uint32_t loop)
{
    const loop_tables *tables = &iterations->loops.items[loop];
    hl_iteration_figures figures = {
        .own = hl_variety_of(&tables->own),
        .through_calls = hl_variety_of(&tables->through_calls),
        .successors = tables->own.total - tables->visitors,
        .repeats = tables->own.total - tables->streaks,
        .predicted_estimates_from = hl_predictor_estimates_from(&tables->predictor),
    };
    for (unsigned i = 0; i < HL_HISTORIES; i++)
        figures.predicted[i] = tables->predictor.hits[i];
    return figures;
}

const hl_capped_table *hl_iterations_counts(const hl_iterations *iterations, uint32_t loop)
{
    return &iterations->loops.items[loop].own.counts;
}

void hl_iterations_free(hl_iterations *iterations)
{
    if (!iterations)
        return;
    wait_for_thread(iterations);
    for (size_t i = 0; i < iterations->loops.count; i++) {
        free(iterations->loops.items[i].own.counts.slots);
        free(iterations->loops.items[i].through_calls.counts.slots);
        hl_predictor_free(&iterations->loops.items[i].predictor);
    }
    free(iterations->loops.items);
    free(iterations->visitors.items);
    free(iterations);
}
