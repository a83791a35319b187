/*
 * C++'s new and delete come here by way of malloc and free. A block is noted after it is given and
 * before it is taken back, so no two that are noted as live ever overlap.
 */
#include <errno.h>
#include <stddef.h>

#include "traces/events/process.h"
#include "traces/interpose/library/observe.h"
#include "traces/interpose/library/plugins.h"

/* Serves dlsym, should it allocate while it looks for the allocator. Nothing here is reused. */
static _Alignas(max_align_t) char early[4096];
static size_t early_used;
static bool malloc_was_called;

static void *allocate_early(size_t size)
{
    if (size >= sizeof early - early_used)
        return NULL;
    void *block = early + early_used;
    early_used += (size + sizeof(max_align_t) - 1) / sizeof(max_align_t) * sizeof(max_align_t);
    return block;
}

static bool is_early(const void *block)
{
    return (uintptr_t)block - (uintptr_t)early < sizeof early;
}

/* Another allocator may take locks, or call itself. */
#define QUIETLY(call)                                                                              \
    ({                                                                                             \
        hl_self.muted++;                                                                           \
        __auto_type result_ = (call);                                                              \
        hl_self.muted--;                                                                           \
        result_;                                                                                   \
    })

static void *noted(hl_caller caller, void *block, size_t size)
{
    if (hl_self.opening)
        hl_plugins_follow_loader(caller);
    if (block)
        hl_note(caller, &(hl_event){.kind = HL_EVENT_ALLOCATE,
                                    .flags = hl_self.creating ? HL_EVENT_RUNTIME : 0,
                                    .object = (uintptr_t)block,
                                    .value = size});
    return block;
}

static void note_free(hl_caller caller, const void *block)
{
    if (block)
        hl_note(caller, &(hl_event){.kind = HL_EVENT_FREE, .object = (uintptr_t)block});
}

WRAPPER void *malloc(size_t size)
{
    if (!malloc_was_called)
        malloc_was_called = true;
    if (!REAL(malloc) || !hl_real.found)
        return allocate_early(size);
    return noted(CALLER, QUIETLY(hl_real.malloc(size)), size);
}

WRAPPER void *calloc(size_t count, size_t size)
{
    if (!REAL(calloc) || !hl_real.found)
        return allocate_early(count * size);
    return noted(CALLER, QUIETLY(hl_real.calloc(count, size)), count * size);
}

WRAPPER void free(void *block)
{
    if (!block || is_early(block))
        return;
    note_free(CALLER, block);
    hl_self.muted++;
    REAL(free)(block);
    hl_self.muted--;
}

/* glibc's reallocarray comes here. */
WRAPPER void *realloc(void *block, size_t size)
{
    note_free(CALLER, block);
    void *moved = QUIETLY(REAL(realloc)(block, size));
    if (!moved && block && size)
        noted(CALLER, block, malloc_usable_size(block));
    return noted(CALLER, moved, size);
}

WRAPPER int posix_memalign(void **block, size_t alignment, size_t size)
{
    int error = QUIETLY(REAL(posix_memalign)(block, alignment, size));
    noted(CALLER, error ? NULL : *block, size);
    return error;
}

WRAPPER void *aligned_alloc(size_t alignment, size_t size)
{
    return noted(CALLER, QUIETLY(REAL(aligned_alloc)(alignment, size)), size);
}

WRAPPER void *memalign(size_t alignment, size_t size)
{
    return noted(CALLER, QUIETLY(REAL(memalign)(alignment, size)), size);
}

WRAPPER void *valloc(size_t size)
{
    return noted(CALLER, QUIETLY(REAL(valloc)(size)), size);
}

WRAPPER void *pvalloc(size_t size)
{
    return noted(CALLER, QUIETLY(REAL(pvalloc)(size)), size);
}

/* A program's own malloc comes before this library's. */
__attribute__((constructor)) static void check_whose_malloc_is_used(void)
{
    hl_self.muted++;
    __typeof__(malloc) *allocate = (__typeof__(malloc) *)dlsym(RTLD_DEFAULT, "malloc");
    __typeof__(free) *release = (__typeof__(free) *)dlsym(RTLD_DEFAULT, "free");
    release(allocate(1));
    hl_self.muted--;
    if (!malloc_was_called)
        hl_note_blind_spot(HL_BLIND_HEAP);
}
