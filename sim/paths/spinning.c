/*
 * A spin is a short path of the runtime that runs x86's `pause` or AArch64's `yield`, which have no
 * other use. That needs no symbols, which Debian's libgomp lacks, and no events.
 */
#include "sim/paths/spinning.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SPIN_BRANCHES = 8,
    MAX_SPIN_STRETCH = 256, /* bytes between two branches */
};

static bool starts_with_any(const char *text, const char *const *starts)
{
    for (; text && *starts; starts++)
        if (strncmp(text, *starts, strlen(*starts)) == 0)
            return true;
    return false;
}

/* Asking for names opens a module's file, so that is done only for a static program. */
static bool is_in_runtime(hl_symbols *symbols, uint64_t address, uint64_t time)
{
    static const char *const libraries[] = {"libgomp.", "libgomp-", "libomp.", "libiomp5.", NULL};
    static const char *const functions[] = {"gomp_", "GOMP_", "omp_", "__kmp_", NULL};
    const hl_module_map *map = hl_symbols_modules(symbols);
    const hl_mapped_module *mapped = hl_module_map_find(map, address, time);
    if (mapped && map->modules.count == 1)
        return starts_with_any(hl_symbols_place(symbols, address, time).function, functions);
    return mapped && starts_with_any(basename(mapped->module.path), libraries);
}

static bool pauses(hl_symbols *symbols, uint64_t from, uint64_t to, uint64_t time)
{
    const uint8_t *code =
        to - from <= MAX_SPIN_STRETCH ? hl_symbols_code(symbols, from, to - from, time) : NULL;
    bool is_aarch64 = hl_symbols_machine(symbols, from, time).number == EM_AARCH64;
    const char *pause = is_aarch64 ? "\x3f\x20\x03\xd5" : "\xf3\x90";
    return code && memmem(code, to - from, pause, strlen(pause));
}

bool hl_path_spins(const hl_profile *profile, const hl_path *path, hl_symbols *symbols)
{
    if (path->length > MAX_SPIN_BRANCHES || !is_in_runtime(symbols, path->head, path->seen_at))
        return false;
    uint64_t from = path->head;
    for (size_t i = 0; i < path->length; from = hl_profile_step(profile, path, i++)->next)
        if (pauses(symbols, from, hl_profile_step(profile, path, i)->pc, path->seen_at))
            return true;
    return false;
}

bool hl_loop_spins(const hl_loops *loops, const hl_loop *loop, hl_symbols *symbols)
{
    hl_iteration commonest = {0};
    hl_error err;
    bool is_short = loop->trips.total && is_in_runtime(symbols, loop->head, loop->seen_at) &&
                    hl_loops_iteration(loops, loop, loop->iterations.own.commonest[0], &commonest,
                                       &err) == HL_OK &&
                    commonest.steps.count <= MAX_SPIN_BRANCHES;
    bool spins = false;
    for (size_t i = 0; is_short && i < commonest.steps.count; i++) {
        const hl_iteration_step *step = &commonest.steps.items[i];
        spins |= !step->inner &&
                 pauses(symbols, step->start, step->last + !step->has_branch, loop->seen_at);
    }
    free(commonest.steps.items);
    return spins;
}
