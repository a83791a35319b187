/*
 * A frame's rule (cfi.h) gives its CFA from the stack or frame pointer, and says how far below that
 * the return address lies. With the rule "sp + 32, 8 below" and sp at 0x1000, the caller's sp is
 * 0x1020 and its pc is stored at 0x1018. That pc's own rule gives the next frame, and so on.
 *
 * Each return address's rule is worked out once, and cached in two words that all threads share.
 * Each word names the address that it is for, so they need not be written together.
 */
#include "traces/interpose/library/unwind.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>

#include "traces/interpose/library/cfi.h"
#include "traces/interpose/library/emit.h"
#include "traces/interpose/library/machine.h"

enum {
    INDEX_BITS = 14,
    /* A word of the cache, from its low end. The rest is the address above INDEX_BITS. */
    SMALL_BITS = 8,  /* the kind of CFA; or how far the frame pointer is from the return address */
    LARGE_BITS = 22, /* the CFA's offset; or how far below it the return address is */
    RULE_BITS = SMALL_BITS + LARGE_BITS,

    WORD = 8,
    MAX_FRAME = 1 << 26, /* bytes */
    MAX_OBJECTS = 4096,
};

extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char __etext[] __attribute__((visibility("hidden")));
extern void *__libc_stack_end;

static _Atomic uint64_t cache[1 << INDEX_BITS][2];
static _Atomic uintptr_t objects[MAX_OBJECTS]; /* their .eh_frame_hdr; 0 once unloaded */
static atomic_uint object_count;

bool hl_unwind_is_own(uintptr_t address)
{
    return address >= (uintptr_t)__ehdr_start && address < (uintptr_t)__etext;
}

static void add_object(uintptr_t header)
{
    for (unsigned i = 0; i < MAX_OBJECTS; i++) {
        uintptr_t none = 0;
        if (!objects[i] && atomic_compare_exchange_strong(&objects[i], &none, header)) {
            for (unsigned count = object_count; count <= i;)
                atomic_compare_exchange_weak(&object_count, &count, i + 1);
            return;
        }
    }
}

static int add_loaded_object(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (unsigned i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_GNU_EH_FRAME)
            add_object(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    return 0;
}

void hl_unwind_start(void)
{
    dl_iterate_phdr(add_loaded_object, NULL);
}

/* NULL for generated code. */
static const uint8_t *tables_of(uintptr_t address)
{
    struct dl_find_object object;
    if (_dl_find_object((void *)address, &object) != 0 || !object.dlfo_eh_frame)
        return NULL;
    for (unsigned i = 0; i < object_count; i++)
        if (objects[i] == (uintptr_t)object.dlfo_eh_frame)
            return object.dlfo_eh_frame;
    hl_emit_new_code();
    add_object((uintptr_t)object.dlfo_eh_frame);
    return object.dlfo_eh_frame;
}

void hl_unwind_note_object(uintptr_t address)
{
    tables_of(address);
}

void hl_unwind_forget_unloaded(void)
{
    bool any = false;
    for (unsigned i = 0; i < object_count; i++) {
        struct dl_find_object object;
        if (objects[i] && _dl_find_object((void *)objects[i], &object) != 0) {
            objects[i] = 0;
            any = true;
        }
    }
    for (unsigned i = 0; any && i < 2 << INDEX_BITS; i++)
        atomic_store_explicit(&cache[i / 2][i % 2], 0, memory_order_relaxed);
}

/* Distances are kept in words. A rule that does not fit becomes HL_CFA_UNKNOWN. */
static void pack(hl_frame_rule rule, uint64_t words[2])
{
    int64_t apart = rule.fp_below ? (int64_t)(rule.fp_below - rule.return_below) / WORD : 0;
    uint64_t both = rule.offset | rule.return_below;
    bool fits = rule.return_below && both % WORD == 0 && both / WORD >> LARGE_BITS == 0 &&
                apart == (int8_t)apart;
    words[0] = fits ? rule.offset / WORD << SMALL_BITS | rule.cfa : HL_CFA_UNKNOWN;
    words[1] = fits ? rule.return_below / WORD << SMALL_BITS | (uint8_t)apart : 0;
}

static hl_frame_rule unpack(const uint64_t words[2])
{
    uint64_t return_below = (words[1] >> SMALL_BITS) % (1 << LARGE_BITS) * WORD;
    int64_t apart = (int64_t)(int8_t)words[1] * WORD;
    return (hl_frame_rule){
        .cfa = (uint8_t)words[0],
        .offset = (words[0] >> SMALL_BITS) % (1 << LARGE_BITS) * WORD,
        .fp_below = apart ? return_below + (uint64_t)apart : 0,
        .return_below = return_below,
    };
}

static inline hl_frame_rule rule_at(uintptr_t address)
{
    uint64_t tag = address >> INDEX_BITS;
    _Atomic uint64_t *slot = cache[(address ^ tag) % (1 << INDEX_BITS)];
    uint64_t words[2] = {atomic_load_explicit(&slot[0], memory_order_relaxed),
                         atomic_load_explicit(&slot[1], memory_order_relaxed)};
    if (words[0] >> RULE_BITS != tag || words[1] >> RULE_BITS != tag) {
        pack(hl_cfi_rule(tables_of(address), address), words);
        for (int i = 0; i < 2; i++)
            atomic_store_explicit(&slot[i], tag << RULE_BITS | words[i], memory_order_relaxed);
    }
    return unpack(words);
}

typedef struct registers {
    uintptr_t pc, sp, fp;
} registers;

static uintptr_t load(uintptr_t address)
{
    return *(const uintptr_t *)address;
}

/* Reads nothing below the frame's own bottom or above `limit`. */
static bool step_out(registers *r, uintptr_t limit)
{
    hl_frame_rule rule = rule_at(r->pc - 1);
    if (limit - r->sp > MAX_FRAME)
        limit = r->sp + MAX_FRAME;
    uintptr_t cfa = (rule.cfa == HL_CFA_FROM_SP ? r->sp : r->fp) + rule.offset;
    uintptr_t fp_at = cfa - rule.fp_below;
    if (rule.cfa == HL_CFA_SAVED) {
        if (r->fp < r->sp + rule.offset || r->fp >= limit)
            return false;
        cfa = load(r->fp - rule.offset);
        fp_at = r->fp;
    }
    if (rule.cfa == HL_CFA_UNKNOWN || cfa < r->sp + rule.return_below || cfa > limit ||
        fp_at < r->sp)
        return false;
    *r = (registers){hl_plain_address(load(cfa - rule.return_below)), cfa,
                     fp_at < cfa ? load(fp_at) : r->fp};
    return r->pc != 0;
}

/*
 * The CFA of a wrapper. Where that is not just above its frame record, the wrapper's own rule says
 * how far above. The record that links to the wrapper's has an address in the wrapper.
 */
static uintptr_t top_of(hl_caller wrapper)
{
    if (HL_RECORD_ENDS_FRAME)
        return (uintptr_t)(wrapper + 2);
    hl_caller inner = CALLER;
    while (inner[0] > (uintptr_t)inner && inner[0] < (uintptr_t)wrapper)
        inner = (hl_caller)inner[0];
    return (uintptr_t)wrapper + rule_at(hl_caller_site(inner) - 1).fp_below;
}

uint32_t hl_unwind(hl_caller caller, uint64_t *frames, uint32_t room)
{
    registers r = {hl_caller_site(caller), top_of(caller), caller[0]};
    /* glibc puts a thread's descriptor just above its stack, and the first thread's far below. */
    uintptr_t limit = r.sp < pthread_self() ? pthread_self() : (uintptr_t)__libc_stack_end;
    uint32_t depth = 0;
    do {
        if (!hl_unwind_is_own(r.pc))
            frames[depth++] = r.pc - 1;
    } while (step_out(&r, limit) && depth < room);
    return depth;
}
