/* A retired control transfer: the one thing that a trace is made of. */
#ifndef HL_TRACES_FORMAT_BRANCH_H
#define HL_TRACES_FORMAT_BRANCH_H

#include <stdbool.h>
#include <stdint.h>

/* Trace files store these numbers. The first four stay within a call frame. */
typedef enum hl_kind {
    HL_TAKEN,
    HL_NOT_TAKEN,
    HL_JUMP,
    HL_IJUMP,
    HL_CALL,
    HL_ICALL,
    HL_RET,
    HL_TRAP,
    HL_TRAP_RET,
} hl_kind;

enum {
    HL_KIND_COUNT = HL_TRAP_RET + 1
};

typedef struct hl_branch {
    uint64_t pc;    /* of a trap: where the thread was interrupted */
    uint64_t next;  /* the address executed next; of a not-taken branch, 0 if unknown */
    uint32_t insns; /* retired by the thread since its previous branch, this one included */
    hl_kind kind;
} hl_branch;

/* The name in the text form: "taken", "not-taken", ... The text is constant. */
const char *hl_kind_name(hl_kind kind);

/* Whether it is taken or not-taken. */
static inline bool hl_kind_is_conditional(hl_kind kind)
{
    return kind <= HL_NOT_TAKEN;
}

/* Whether it is neither a call, a return, a trap nor a trap's return. */
static inline bool hl_kind_stays_in_frame(hl_kind kind)
{
    return kind <= HL_IJUMP;
}

/* Whether it is a `ret` or a `trap-ret`. */
static inline bool hl_kind_returns(hl_kind kind)
{
    return kind == HL_RET || kind == HL_TRAP_RET;
}

/* What a transfer to the instruction after it counts as: it neither branches nor opens a frame. */
static inline hl_kind hl_kind_falling_through(hl_kind kind)
{
    return kind == HL_TAKEN ? HL_NOT_TAKEN : kind == HL_CALL ? HL_JUMP : kind;
}

/* Whether all four fields are the same. */
static inline bool hl_branch_equal(const hl_branch *a, const hl_branch *b)
{
    return a->pc == b->pc && a->next == b->next && a->insns == b->insns && a->kind == b->kind;
}

/* Whether it goes back, or to itself, within its call frame, as a loop's latch does. */
static inline bool hl_branch_is_back_edge(const hl_branch *branch)
{
    return hl_kind_stays_in_frame(branch->kind) && branch->kind != HL_NOT_TAKEN &&
           branch->next <= branch->pc;
}

#endif
