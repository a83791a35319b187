/*
 * A frame's rule (cfi.h) gives its CFA from rsp or rbp, and the return address lies just below
 * that. With the rule "rsp + 32" and rsp at 0x1000, the caller's rsp is 0x1020 and its rip is
 * stored at 0x1018. That rip's own rule gives the next frame, and so on.
 *
 * Each return address's rule is worked out once, and cached in one word that all threads share.
 */
#include "traces/interpose/library/unwind.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>

#include "traces/interpose/library/cfi.h"
#include "traces/interpose/library/emit.h"

enum {
    INDEX_BITS = 14,
    /* A word of the cache, from its low end. The rest is the address above INDEX_BITS. */
    CFA_BITS = 2,
    RBP_BITS = 7,
    OFFSET_BITS = 22,
    RULE_BITS = CFA_BITS + RBP_BITS + OFFSET_BITS,

    WORD = 8,
    MAX_FRAME = 1 << 26, /* bytes */
    MAX_OBJECTS = 4096,
};

extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char __etext[] __attribute__((visibility("hidden")));
extern void *__libc_stack_end;

static _Atomic uint64_t cache[1 << INDEX_BITS];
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
    for (unsigned i = 0; any && i < 1 << INDEX_BITS; i++)
        atomic_store_explicit(&cache[i], 0, memory_order_relaxed);
}

static uint64_t pack(hl_frame_rule rule)
{
    if (rule.offset % WORD || rule.offset / WORD >> OFFSET_BITS ||
        rule.rbp_below / WORD >> RBP_BITS)
        return HL_CFA_UNKNOWN;
    return (rule.offset / WORD << RBP_BITS | rule.rbp_below / WORD) << CFA_BITS | rule.cfa;
}

static hl_frame_rule rule_at(uintptr_t address)
{
    uint64_t tag = address >> INDEX_BITS;
    _Atomic uint64_t *slot = &cache[(address ^ tag) % (1 << INDEX_BITS)];
    uint64_t word = atomic_load_explicit(slot, memory_order_relaxed);
    if (word >> RULE_BITS != tag) {
        word = tag << RULE_BITS | pack(hl_cfi_rule(tables_of(address), address));
        atomic_store_explicit(slot, word, memory_order_relaxed);
    }
    return (hl_frame_rule){
        .cfa = word % (1 << CFA_BITS),
        .rbp_below = (word >> CFA_BITS) % (1 << RBP_BITS) * WORD,
        .offset = (word >> (CFA_BITS + RBP_BITS)) % (1 << OFFSET_BITS) * WORD,
    };
}

typedef struct registers {
    uintptr_t rip, rsp, rbp;
} registers;

static uintptr_t load(uintptr_t address)
{
    return *(const uintptr_t *)address;
}

/* Reads nothing below the frame's own bottom or above `limit`. */
static bool step_out(registers *r, uintptr_t limit)
{
    hl_frame_rule rule = rule_at(r->rip - 1);
    if (limit - r->rsp > MAX_FRAME)
        limit = r->rsp + MAX_FRAME;
    uintptr_t cfa = (rule.cfa == HL_CFA_FROM_RSP ? r->rsp : r->rbp) + rule.offset;
    uintptr_t rbp_at = cfa - rule.rbp_below;
    if (rule.cfa == HL_CFA_SAVED) {
        if (r->rbp < r->rsp + rule.offset || r->rbp >= limit)
            return false;
        cfa = load(r->rbp - rule.offset);
        rbp_at = r->rbp;
    }
    if (rule.cfa == HL_CFA_UNKNOWN || cfa < r->rsp + WORD || cfa > limit || rbp_at < r->rsp)
        return false;
    *r = (registers){load(cfa - WORD), cfa, rbp_at < cfa ? load(rbp_at) : r->rbp};
    return r->rip != 0;
}

uint32_t hl_unwind(hl_caller caller, uint64_t *frames, uint32_t room)
{
    registers r = {caller[1], (uintptr_t)(caller + 2), caller[0]};
    /* glibc puts a thread's descriptor just above its stack, and the first thread's far below. */
    uintptr_t limit = r.rsp < pthread_self() ? pthread_self() : (uintptr_t)__libc_stack_end;
    uint32_t depth = 0;
    do {
        if (!hl_unwind_is_own(r.rip))
            frames[depth++] = r.rip - 1;
    } while (step_out(&r, limit) && depth < room);
    return depth;
}
