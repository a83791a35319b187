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
__asm__(".pushsection .text\n"
        ".globl hl_call_aside\n"
        ".hidden hl_call_aside\n"
        "hl_call_aside: jmp *%rdi\n"
        ".globl hl_open_aside\n"
        ".hidden hl_open_aside\n"
        "hl_open_aside: jmp *%rdx\n"
        ".popsection");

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
