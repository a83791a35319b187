/*
 * The order that libgomp makes: the start and end of a region, its barriers, and its locks.
 * Valgrind itself sends calls here, by the names of these functions, so it works however libgomp
 * was loaded.
 *
 * doubt.c knows that code is covered by a frame of this library between it and the runtime.
 */
#include "sim/threads/races/preload/openmp.h"

_Thread_local member self;

static char unnamed_critical, atomic_section;

static void run_body(void *context)
{
    member outer = self;
    self = (member){.region = context};
    acquire(IN_REGION(start));
    self.region->body(self.region->data);
    release(IN_REGION(end));
    self = outer;
}

#define PARALLEL(pattern)                                                                          \
    WRAP(pattern, void (*body)(void *), void *data, word c, word d, word e, word f, word g,        \
         word h)                                                                                   \
    {                                                                                              \
        OrigFn original;                                                                           \
        VALGRIND_GET_ORIG_FN(original);                                                            \
        word result;                                                                               \
        region team = {.body = body, .data = data};                                                \
        release((word)&team.start);                                                                \
        CALL_FN_W_8W(result, original, run_body, &team, c, d, e, f, g, h);                         \
        acquire((word)&team.end);                                                                  \
        return result;                                                                             \
    }

PARALLEL(GOMP_parallel)
PARALLEL(GOMP_parallel_sections)
PARALLEL(GOMP_parallel_loop_Zastatic)
PARALLEL(GOMP_parallel_loop_Zadynamic)
PARALLEL(GOMP_parallel_loop_Zaguided)
PARALLEL(GOMP_parallel_loop_Zaruntime)

#define BARRIER(pattern)                                                                           \
    ORDERS(pattern, IN_REGION(barriers[self.barriers % 2]),                                        \
           IN_REGION(barriers[self.barriers++ % 2]))

BARRIER(GOMP_barrier)
BARRIER(GOMP_barrier_cancel)
BARRIER(GOMP_loop_end)
BARRIER(GOMP_loop_end_cancel)
BARRIER(GOMP_sections_end)
BARRIER(GOMP_sections_end_cancel)

ORDERS(GOMP_critical_start, 0, (word)&unnamed_critical)
ORDERS(GOMP_critical_end, (word)&unnamed_critical, 0)
ORDERS(GOMP_critical_name_start, 0, a)
ORDERS(GOMP_critical_name_end, a, 0)
ORDERS(GOMP_atomic_start, 0, (word)&atomic_section)
ORDERS(GOMP_atomic_end, (word)&atomic_section, 0)
ORDERS(GOMP_single_copy_start, 0, result ? IN_REGION(copy) : 0)
ORDERS(GOMP_single_copy_end, IN_REGION(copy), 0)
ORDERS(GOMP_ordered_start, 0, IN_REGION(ordered))
ORDERS(GOMP_ordered_end, IN_REGION(ordered), 0)
ORDERS(GOMP_doacrossZawait, 0, IN_REGION(ordered))
ORDERS(GOMP_doacrossZapost, IN_REGION(ordered), 0)
ORDERS(omp_set_ZalockZa, 0, a)
ORDERS(omp_test_ZalockZa, 0, (int)result ? a : 0)
ORDERS(omp_unset_ZalockZa, a, 0)
