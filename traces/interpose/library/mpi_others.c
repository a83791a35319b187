/*
 * Every other function in mpi.h, so that no time in MPI passes for the program's own work. The list
 * is made by mpi_list.awk. These wrappers are weak, and give way to those that know their call.
 */
#include <string.h>

#include "common/array.h"
#include "traces/interpose/library/exports.h"
#include "traces/interpose/library/mpi_calls.h"

/* Not inlined, or each of some 500 wrappers would have a copy. */
__attribute__((noinline)) static int time_call(hl_any_function *next, const char *name, long first,
                                               va_list rest)
{
    hl_prepared call;
    bool timed = !hl_self.muted;
    if (timed)
        hl_mpi_begin(&call, CALLER, name);
    int result = (int)hl_call_with(next, first, rest);
    return timed ? hl_mpi_end(result) : result;
}

/* In C they go by other names, as mpi.h has declared these with their true parameters. */
#define TIMED_AS(symbol, other, name)                                                              \
    WRAPPER __attribute__((weak)) hl_any_function time_##symbol __asm__(#symbol);                  \
    long time_##symbol(long first, ...)                                                            \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        int result = time_call(REAL_LATE(time_##symbol, #symbol, #other), name, first, rest);      \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

#define TIMED(name)                                                                                \
    TIMED_AS(MPI_##name, PMPI_##name, "MPI_" #name) TIMED_AS(PMPI_##name, MPI_##name, "MPI_" #name)
#define LOCAL(name)
#include "mpi_list.inc"
#undef TIMED
#undef LOCAL

static bool is_local(const char *name)
{
#define TIMED(name)
#define LOCAL(name) "MPI_" #name,
    static const char *const names[] = {
        "MPI_Group_from_session_pset", /* a program with a session needs it, whatever mpi.h has */
#include "mpi_list.inc"
    };
    for (size_t i = 0; i < HL_LENGTH(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

/* The names of MPI's constants are all in capitals. */
static bool is_function(const char *name)
{
    return strncmp(name, "MPI_", 4) == 0 && strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
}

/* Runs within dl_iterate_phdr, whose lock keeps the list of objects still. */
static int find_unknown_call(struct dl_phdr_info *first, size_t size, void *found)
{
    (void)first, (void)size;
    hl_exports wrappers = hl_exports_of(hl_object_at((uintptr_t)is_local));
    for (const struct link_map *object = _r_debug.r_map; object; object = object->l_next) {
        hl_exports exports = hl_exports_of(object);
        hl_symbol_range all = hl_exports_all(&exports);
        for (const Elf64_Sym *symbol = all.first; symbol != all.end; symbol++) {
            const char *name = exports.names + symbol->st_name;
            if (symbol->st_shndx == SHN_UNDEF && is_function(name) &&
                !hl_exports_find(&wrappers, name) && !is_local(name))
                *(bool *)found = true;
        }
    }
    return true;
}

bool hl_mpi_has_unknown_calls(void)
{
    bool found = false;
    dl_iterate_phdr(find_unknown_call, &found);
    return found;
}
