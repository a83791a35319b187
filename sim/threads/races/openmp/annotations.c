/*
 * Preloaded under Helgrind and DRD, this tells them of the order that libgomp makes, which they
 * cannot see: the start and end of a region, its barriers, and its locks. Valgrind itself sends
 * calls here, by the names of these functions, so it works however libgomp was loaded.
 *
 * Tasks are not covered. They are not called through run_body, which is how doubt.c knows them.
 */
#include <stddef.h>
#include <valgrind/helgrind.h>

typedef unsigned long word;

/* Apart from `body` and `data`, only the members' addresses matter. */
typedef struct region {
    void (*body)(void *);
    void *data;
    char start, end, copy, ordered;
    char barriers[2]; /* in turn, or a quick thread's next phase would seem to precede this one */
} region;

static _Thread_local struct member {
    region *region;
    unsigned barriers;
} self;

static char unnamed_critical, atomic_section;

/* The pattern is in Valgrind's Z-encoding, where Za is a wildcard. */
#define WRAP(pattern, ...)                                                                         \
    word I_WRAP_SONAME_FNNAME_ZZ(libgompZa, pattern)(__VA_ARGS__);                                 \
    word I_WRAP_SONAME_FNNAME_ZZ(libgompZa, pattern)(__VA_ARGS__)

/* Enough arguments for any of these functions; those that it does not have are ignored. */
#define ARGUMENTS word a, word b, word c, word d, word e, word f, word g, word h

/* Wraps a function so that it orders what comes before it, what comes after it, or both. */
#define ORDERS(pattern, before, after)                                                             \
    WRAP(pattern, ARGUMENTS)                                                                       \
    {                                                                                              \
        OrigFn original;                                                                           \
        VALGRIND_GET_ORIG_FN(original);                                                            \
        word result;                                                                               \
        release(before);                                                                           \
        CALL_FN_W_8W(result, original, a, b, c, d, e, f, g, h);                                    \
        acquire(after);                                                                            \
        return result;                                                                             \
    }

#define IN_REGION(member) (self.region ? (word)&self.region->member : 0)

static void release(word tag)
{
    if (tag)
        ANNOTATE_HAPPENS_BEFORE(tag);
}

static void acquire(word tag)
{
    if (tag)
        ANNOTATE_HAPPENS_AFTER(tag);
}

static void run_body(void *context)
{
    struct member outer = self;
    self = (struct member){context, 0};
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
