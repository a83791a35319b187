/*
 * Helgrind and DRD know only the POSIX threads library. An atomic load or release store is a plain
 * move on x86, and OpenMP runtimes synchronise through futexes, so both look like races to them.
 * preload/openmp.c removes most of the latter.
 */
#include "sim/threads/races/doubt.h"

#include <string.h>

#include "sim/threads/races/source.h"
#include "sim/threads/races/stack.h"

static bool is_runtime(const hl_race_frame *frame)
{
    static const char *const libraries[] = {"libgomp.so", "libomp.so", "libiomp5.so", NULL};
    return hl_race_text_holds(hl_race_file_name(frame->module), libraries);
}

/* The runtime's own calls of memset or free count as its own accesses. */
static bool starts_in_runtime(hl_race_stack stack)
{
    static const char *const helpers[] = {"vgpreload_", "libc.so", NULL};
    size_t i = 0;
    while (i < stack.depth &&
           hl_race_text_holds(hl_race_file_name(stack.frames[i].module), helpers))
        i++;
    return i < stack.depth && is_runtime(&stack.frames[i]);
}

static bool passes_through_openmp(hl_race_stack stack)
{
    static const char *const outlined[] = {"._omp_fn.", ".omp_outlined.", NULL};
    for (size_t i = 0; i < stack.depth; i++)
        if (is_runtime(&stack.frames[i]) || hl_race_text_holds(stack.frames[i].function, outlined))
            return true;
    return false;
}

/* Whether the runtime ran this code without its order being told to the tool, as it does a task. */
static bool is_unannotated(hl_race_stack stack)
{
    for (size_t i = 0; i < stack.depth && !is_runtime(&stack.frames[i]); i++)
        if (hl_race_frame_is_annotation(&stack.frames[i]))
            return false;
    return passes_through_openmp(stack);
}

static bool is_in_region(const hl_race_access *access)
{
    return is_unannotated(access->stack) || is_unannotated(access->until);
}

/* The atomics of C++ and Rust show in the stack, and so do the counts of a shared_ptr. */
static bool is_atomic_frame(const hl_race_frame *frame)
{
    static const char *const functions[] = {"std::atomic", "std::__atomic", "_Sp_counted_base",
                                            NULL};
    return hl_is_atomic_header(frame->file) || hl_race_text_holds(frame->function, functions) ||
           strstr(hl_race_file_name(frame->module), "libatomic.so");
}

/* Whether the call's first argument could be the variable: `x = atomic_load(&y)` races on x. */
static bool is_call_on(const char *call, const hl_race_variable *variable)
{
    const char *argument = strchr(call, '(');
    if (!argument || !variable->is_named)
        return argument != NULL;
    size_t length = strcspn(argument, ",)");
    const char *dot = strrchr(variable->name, '.');
    const char *word = dot ? dot + 1 : variable->name;
    bool through_pointer = !memchr(argument, '&', length) || memmem(argument, length, "->", 2);
    return through_pointer || memmem(argument, length, word, strcspn(word, "["));
}

/* C's are macros, which show only in the source. Those that read and write are never reported. */
static bool is_atomic_line(const hl_race_access *access, const hl_race_variable *variable)
{
    static const char *const stores[] = {"atomic_store", "atomic_flag_clear", "__atomic_clear",
                                         "__sync_lock_release", NULL};
    static const char *const loads[] = {"atomic_load", NULL};
    if (access->source && (access->after_atomic_pragma || strstr(access->source, "omp atomic")))
        return true;
    for (const char *const *name = access->action == HL_RACE_WRITE ? stores : loads;
         access->source && *name; name++) {
        const char *call = strstr(access->source, *name);
        if (call && is_call_on(call, variable))
            return true;
    }
    return false;
}

static bool is_atomic(const hl_race_access *access, const hl_race_variable *variable)
{
    return access->exact && access->stack.depth &&
           (is_atomic_frame(&access->stack.frames[0]) || is_atomic_line(access, variable));
}

hl_race_doubt hl_race_judge(const hl_race *race)
{
    const hl_race_access *a = &race->accesses[0], *b = &race->accesses[1];
    if (starts_in_runtime(a->stack) || (b->exact && starts_in_runtime(b->stack)))
        return HL_DOUBT_RUNTIME;
    if (is_atomic(a, &race->variable) || is_atomic(b, &race->variable))
        return HL_DOUBT_ATOMIC;
    if (is_in_region(a) && is_in_region(b))
        return HL_DOUBT_REGION;
    return is_in_region(a) || is_in_region(b) ? HL_DOUBT_REGION_EDGE : HL_DOUBT_NONE;
}
