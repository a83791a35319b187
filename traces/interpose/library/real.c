/*
 * Finds the next definition of each name, so that other preloaded libraries still get their turn.
 */
#include "traces/interpose/library/real.h"

#include <errno.h>
#include <stdio.h>

#include "traces/interpose/library/exports.h"
#include "traces/interpose/library/self.h"
#include "traces/interpose/library/unwind.h"

struct hl_real hl_real;

/* The recorder knows such a call by its shape: a stub that only jumps on. */
// clang-format off
__asm__(".pushsection .text; .balign 4\n"
        ".globl hl_call_aside\n"
        ".hidden hl_call_aside\n"
        "hl_call_aside: " HL_JUMP_TO_FIRST
        ".globl hl_open_aside\n"
        ".hidden hl_open_aside\n"
        "hl_open_aside: " HL_JUMP_TO_THIRD
        ".popsection");
// clang-format on

__attribute__((visibility("hidden"))) void *hl_open_aside(const char *name, int flags,
                                                          __typeof__(dlopen) *open);

/*
 * Libraries keep old versions of functions that behave otherwise, such as pthread_cond_wait,
 * posix_spawn and omp_set_nest_lock, and up to glibc 2.35 dlsym may prefer those. dlvsym would pass
 * over a preloaded library that has no versions. So dlsym is trusted only to find the library.
 */
static void *find_next(const char *name)
{
    void *found = dlsym(RTLD_NEXT, name);
    if (hl_unwind_is_own((uintptr_t)found))
        return NULL; /* plugins.c has redirected it */
    const struct link_map *library = found ? hl_object_at((uintptr_t)found) : NULL;
    void *current = library ? hl_exports_address(library, name) : NULL;
    return current ? current : found;
}

void hl_real_find_all(void)
{
    static bool finding;
    if (finding)
        return;
    finding = true;
    int error = errno;
#define FIND(name) hl_real.name = (__typeof__(hl_real.name))find_next(#name);
    HL_C_FUNCTIONS(FIND)
    hl_real.found = true;
    errno = error;
}

/* Neither a failure nor what the loader allocates is the program's to see. */
#define QUIETLY(lookup)                                                                            \
    ({                                                                                             \
        int error_ = errno;                                                                        \
        hl_self.muted++;                                                                           \
        void *found_ = (lookup);                                                                   \
        if (!found_)                                                                               \
            dlerror();                                                                             \
        hl_self.muted--;                                                                           \
        errno = error_;                                                                            \
        found_;                                                                                    \
    })

void *hl_real_find_global(const char *name)
{
    return QUIETLY(find_next(name));
}

const struct link_map *hl_real_keep_open(const char *name)
{
    return QUIETLY(hl_open_aside(name, RTLD_LAZY | RTLD_NOLOAD, REAL(dlopen)));
}

typedef struct search {
    const char *name, *library;
    void *found;
} search;

/* Runs within dl_iterate_phdr, whose lock keeps the list of objects still. */
static int search_libraries(struct dl_phdr_info *first, size_t size, void *data)
{
    (void)first, (void)size;
    search *s = data;
    const struct link_map *library = hl_object_at((uintptr_t)search_libraries);
    while (!s->found && (library = library->l_next)) {
        s->found = hl_exports_address(library, s->name);
        s->library = library->l_name;
    }
    return true;
}

/* A private library that has it stays open for good, as its address is kept. */
void *hl_real_find(const char *name)
{
    search s = {.name = name, .found = hl_real_find_global(name)};
    if (s.found)
        return s.found;
    dl_iterate_phdr(search_libraries, &s);
    return s.found && hl_real_keep_open(s.library) ? s.found : NULL;
}

void *hl_real_require(const char *name, const char *other)
{
    void *found = hl_real_find(name);
    if (!found && other)
        found = hl_real_find(other);
    if (found)
        return found;
    dprintf(STDERR_FILENO, "hotloop: the program called %s, which none of its libraries has\n",
            name);
    _exit(127);
}

#define FOUR(at) word[at], word[(at) + 1], word[(at) + 2], word[(at) + 3]

long hl_call_with(hl_any_function *function, long first, va_list rest)
{
    long word[32] = {first};
    for (int i = 1; i < 32; i++)
        word[i] = va_arg(rest, long);
    return function(FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), FOUR(24), FOUR(28));
}
