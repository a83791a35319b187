/*
 * Finds the next definition of each name, so that other preloaded libraries still get their turn.
 */
#include "traces/interpose/library/real.h"

#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

#include "traces/interpose/library/self.h"
#include "traces/interpose/library/unwind.h"

struct hl_real hl_real;

/* The recorder knows such a call by its shape: a stub that only jumps on. */
__asm__(".pushsection .text\n"
        ".globl hl_call_aside\n"
        ".hidden hl_call_aside\n"
        "hl_call_aside: jmp *%rdi\n"
        ".popsection");

/* glibc keeps an older, incompatible kind of condition variable, which dlsym may prefer. */
static void *find_in_c_library(const char *name)
{
    bool has_two = strncmp(name, "pthread_cond_", 13) == 0 && !strstr(name, "clock");
    return has_two ? dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2") : dlsym(RTLD_NEXT, name);
}

void hl_real_find_all(void)
{
    static bool finding;
    if (finding)
        return;
    finding = true;
    int error = errno;
#define FIND(name) hl_real.name = (__typeof__(hl_real.name))find_in_c_library(#name);
    HL_C_FUNCTIONS(FIND)
    hl_real.found = true;
    errno = error;
}

/* A library that has it stays open for good, as its address is kept. */
static void *find_in_private_library(const char *name)
{
    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next) {
        void *library = *map->l_name ? dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
        void *found = library ? dlsym(library, name) : NULL;
        if (found && !hl_unwind_is_own((uintptr_t)found))
            return found;
        if (library)
            REAL(dlclose)(library);
    }
    return NULL;
}

void *hl_real_find(const char *name)
{
    int error = errno;
    hl_self.muted++;
    void *found = dlsym(RTLD_NEXT, name);
    if (!found) {
        found = find_in_private_library(name);
        dlerror(); /* not the program's to see */
    }
    hl_self.muted--;
    errno = error;
    return found;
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
