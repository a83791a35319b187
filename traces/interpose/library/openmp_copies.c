/* Sends each call of libgomp to the copy that would have got it without the wrappers. */
#include <stdatomic.h>
#include <string.h>

#include "traces/interpose/library/exports.h"
#include "traces/interpose/library/openmp.h"

__thread unsigned hl_gomp_copy;

static const struct link_map *_Atomic copies[HL_GOMP_COPIES]; /* from 1; they stay open for good */

/* If the program has a libgomp, the loader binds its plug-ins to that one too. */
static bool is_shared(void)
{
    static _Atomic enum {
        UNKNOWN,
        SHARED,
        PRIVATE
    } state;
    if (state == UNKNOWN)
        state = hl_real_find_global("GOMP_barrier") ? SHARED : PRIVATE;
    return state == SHARED;
}

/* The first name of a libgomp in the object's dynamic entries with this tag; or NULL. */
static const char *libgomp_in(const struct link_map *object, Elf64_Sxword tag)
{
    const char *names = hl_exports_of(object).names;
    for (const Elf64_Dyn *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag && strstr(names + entry->d_un.d_val, "libgomp"))
            return names + entry->d_un.d_val;
    return NULL;
}

/* 0 if it is not loaded, or is one too many. */
static unsigned number_of(const char *name)
{
    unsigned number = 1;
    for (; number < HL_GOMP_COPIES && copies[number]; number++) {
        const char *known = libgomp_in(copies[number], DT_SONAME);
        if (known && strcmp(known, name) == 0)
            return number;
    }
    const struct link_map *copy = hl_real_keep_open(name);
    for (number = 1; copy && number < HL_GOMP_COPIES; number++) {
        const struct link_map *known = NULL;
        if (atomic_compare_exchange_strong(&copies[number], &known, copy) || known == copy)
            return number;
    }
    return 0;
}

void hl_gomp_choose(uintptr_t code)
{
    const struct link_map *object = is_shared() ? NULL : hl_object_at(code);
    const char *name = object ? libgomp_in(object, DT_NEEDED) : NULL;
    if (name)
        hl_gomp_copy = number_of(name);
}

void *hl_gomp_find(void *_Atomic found[HL_GOMP_COPIES], const char *name)
{
    unsigned copy = hl_gomp_copy;
    if (!found[copy]) {
        void *function = copy ? hl_exports_address(copies[copy], name) : NULL;
        found[copy] = function ? function : hl_real_require(name, NULL);
    }
    return found[copy];
}
