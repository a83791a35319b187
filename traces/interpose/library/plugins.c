/*
 * Such a plug-in finds a function in the library that defines it, without passing this one. So that
 * library's own symbol is pointed at the wrapper, which calls the same function. The loader then
 * binds the plug-in as it always does, and its constructors and its calls of dlsym are seen too.
 *
 * Libraries that come with the plug-in must be changed after they are mapped and before they are
 * bound. Between the two, the loader allocates the list of them, and heap.c tells us of that.
 *
 * A symbol is left alone if its wrapper would call something else. That is a blind spot.
 */
#include "traces/interpose/library/plugins.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "traces/events/process.h"
#include "traces/interpose/library/exports.h"
#include "traces/interpose/library/observe.h"

typedef struct survey {
    const struct link_map *own;
    hl_exports wrappers;
    uint32_t blind_spots;
} survey;

static const struct link_map *own_object(void)
{
    return hl_object_at((uintptr_t)own_object);
}

/* The first object from `object` on that defines the name; NULL if none does. */
static const struct link_map *first_with(const struct link_map *object, const char *name)
{
    for (; object; object = object->l_next) {
        hl_exports exports = hl_exports_of(object);
        if (hl_exports_find(&exports, name))
            break;
    }
    return object;
}

static uint32_t blind_spot_of(const char *name)
{
    bool is_heap = strstr(name, "alloc") || strstr(name, "memalign") || strcmp(name, "free") == 0;
    return is_heap ? HL_BLIND_HEAP : HL_BLIND_PLUGIN;
}

/*
 * dlmopen loads another copy of the C library, with a heap, an errno and threads' keys of its own.
 * These functions use none of that, so either copy's will do.
 */
static bool is_same_in_any_copy(const char *name)
{
    static const char *const families[] = {"pthread_mutex_",
                                           "pthread_rwlock_",
                                           "pthread_spin_",
                                           "pthread_cond_",
                                           "pthread_barrier_",
                                           "mtx_",
                                           "cnd_"};
    for (size_t i = 0; i < HL_LENGTH(families); i++)
        if (strncmp(name, families[i], strlen(families[i])) == 0)
            return true;
    return false;
}

typedef struct segment_search {
    uintptr_t address;
    int protection;
} segment_search;

static int find_segment(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    segment_search *search = data;
    for (unsigned i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            search->address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            search->protection = PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                                 (segment->p_flags & PF_X ? PROT_EXEC : 0);
            return true;
        }
    }
    return false;
}

/* `original` is the object, or the same file in the program's own namespace. */
static bool redirect_symbol(const hl_exports *exports, Elf64_Sym *symbol,
                            const struct link_map *original, uintptr_t wrapper)
{
    segment_search search = {(uintptr_t)symbol - exports->base + original->l_addr, 0};
    uintptr_t page = (uintptr_t)symbol & -(uintptr_t)getpagesize();
    size_t size = (uintptr_t)(symbol + 1) - page;
    if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || !dl_iterate_phdr(find_segment, &search) ||
        mprotect((void *)page, size, search.protection | PROT_WRITE) != 0)
        return false;
    hl_exports_redirect(exports, symbol, wrapper);
    mprotect((void *)page, size, search.protection);
    return true;
}

/* Older versions of the name go with it if they are the same function. */
static bool redirect(const survey *s, const struct link_map *object, const hl_exports *exports,
                     const Elf64_Sym *wrapper)
{
    const char *name = s->wrappers.names + wrapper->st_name;
    const Elf64_Sym *current = hl_exports_find(exports, name);
    if (!current || hl_unwind_is_own(exports->base + current->st_value))
        return true;
    const struct link_map *original = first_with(s->own->l_next, name);
    if (original != object &&
        !(original && is_same_in_any_copy(name) && strcmp(original->l_name, object->l_name) == 0))
        return false;
    uintptr_t value = current->st_value;
    hl_symbol_range near = hl_exports_near(exports, name);
    for (Elf64_Sym *symbol = near.first; symbol != near.end; symbol++)
        if (symbol->st_value == value && strcmp(exports->names + symbol->st_name, name) == 0 &&
            !redirect_symbol(exports, symbol, original, s->wrappers.base + wrapper->st_value))
            return false;
    return true;
}

/* In another namespace most wrappers cannot be used, which matters only if they are called for. */
static void redirect_object(survey *s, const struct link_map *object, bool is_foreign)
{
    hl_exports exports = hl_exports_of(object);
    hl_symbol_range all = hl_exports_all(&s->wrappers);
    for (const Elf64_Sym *wrapper = all.first; wrapper != all.end; wrapper++) {
        if (wrapper->st_shndx == SHN_UNDEF || redirect(s, object, &exports, wrapper))
            continue;
        const char *name = s->wrappers.names + wrapper->st_name;
        if (!is_foreign || is_same_in_any_copy(name) || blind_spot_of(name) == HL_BLIND_HEAP)
            s->blind_spots |= blind_spot_of(name);
    }
}

static void check_imports(survey *s, const struct link_map *object)
{
    hl_exports exports = hl_exports_of(object);
    hl_symbol_range all = hl_exports_all(&exports);
    for (const Elf64_Sym *symbol = all.first; symbol != all.end; symbol++) {
        const char *name = exports.names + symbol->st_name;
        if (symbol->st_shndx == SHN_UNDEF && hl_exports_find(&s->wrappers, name) &&
            !is_same_in_any_copy(name))
            s->blind_spots |= blind_spot_of(name);
    }
}

/* The program's `_r_debug` may be a copy, made before there was a second namespace. */
static const struct r_debug_extended *second_namespace(void)
{
    const Elf64_Dyn *entry = _r_debug.r_map->l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != DT_DEBUG)
        entry++;
    const struct r_debug_extended *first = (void *)entry->d_un.d_ptr;
    return first && first->base.r_version >= 2 ? first->r_next : NULL;
}

/* Runs within dl_iterate_phdr, whose lock keeps the lists of all namespaces still. */
static int redirect_new_objects(struct dl_phdr_info *first, size_t size, void *data)
{
    (void)size;
    static unsigned long long seen; /* how many objects had ever been loaded at the last call */
    survey *s = data;
    if (seen == first->dlpi_adds)
        return true;
    const struct link_map *object = s->own;
    while (object->l_next)
        object = object->l_next;
    for (; seen < first->dlpi_adds && object != s->own; seen++, object = object->l_prev)
        redirect_object(s, object, false);
    seen = first->dlpi_adds;
    for (const struct r_debug_extended *space = second_namespace(); space; space = space->r_next) {
        for (object = space->base.r_map; object; object = object->l_next) {
            redirect_object(s, object, true);
            check_imports(s, object);
        }
    }
    return true;
}

static void redirect_all(void)
{
    int saved_errno = errno;
    survey s = {.own = own_object()};
    s.wrappers = hl_exports_of(s.own);
    dl_iterate_phdr(redirect_new_objects, &s);
    if (s.blind_spots)
        hl_note_blind_spot(s.blind_spots);
    errno = saved_errno;
}

void hl_plugins_follow_loader(hl_caller allocation)
{
    const struct link_map *caller = hl_object_at(hl_caller_site(allocation));
    hl_self.opening = caller && caller->l_addr == _r_debug.r_ldbase;
    if (hl_self.opening)
        redirect_all();
}

/* The loader allocates with the program's malloc, which need not be the wrapper. */
static void begin_opening(void)
{
    if (!hl_process_is_observed())
        return;
    hl_self.opening = true;
    if (first_with(_r_debug.r_map, "malloc") != own_object())
        hl_note_blind_spot(HL_BLIND_PLUGIN);
    redirect_all();
}

__attribute__((used)) static void *before_dlopen(const char *path, int flags)
{
    void *real = (void *)REAL(dlopen);
    if (path && flags & RTLD_DEEPBIND)
        begin_opening();
    return real;
}

/* The C library's locks must not take short cuts when only another copy of it has made threads. */
__attribute__((used)) static void *before_dlmopen(Lmid_t space, const char *path, int flags)
{
    if (space == LM_ID_BASE) {
        before_dlopen(path, flags);
    } else {
        const char *name = "__libc_single_threaded";
        *(char *)hl_exports_address(first_with(own_object(), name), name) = false;
        begin_opening();
    }
    return (void *)REAL(dlmopen);
}

/* These look at their caller to decide where to search, so their wrappers end in a jump. */
// clang-format off
#define OPENER(name)                                                                               \
    __asm__(".pushsection .text; .balign 4\n"                                                      \
            ".globl " #name "\n"                                                                   \
            ".type " #name ", @function\n" #name ":\n"                                             \
            HL_JUMP_TO_RESULT_OF("before_" #name)                                                  \
            ".popsection")
// clang-format on

OPENER(dlopen);
OPENER(dlmopen);
