/*
 * Turns the instructions that a RISC-V hart executes into branches. Each is judged when the next
 * address is known. Traps that the log does not announce are inferred from jumps that no
 * instruction explains.
 */
#ifndef HL_TRACES_IMPORT_HART_H
#define HL_TRACES_IMPORT_HART_H

#include "traces/import/backlog.h"
#include "traces/import/riscv.h"

enum {
    HL_MAX_HARTS = 1024,
    HL_KNOWN_HANDLERS = 32
};

typedef struct hl_hart {
    enum {
        HL_HART_NEW,
        HL_HART_EXECUTED, /* `last` awaits the next address */
        HL_HART_REACHED,  /* last.pc is next, unless a trap comes first */
        HL_HART_TRAPPED,  /* at last.pc; the handler's address is next */
        HL_HART_OUTSIDE,  /* in code that is not known */
    } state;
    hl_riscv_insn last;
    uint64_t insns; /* retired since the last branch, without `last` */
    hl_backlog backlog;

    /* Of the traps that were not announced: */
    uint64_t handlers[HL_KNOWN_HANDLERS]; /* the newest, as a ring */
    size_t handler_count;                 /* ever found */
    unsigned strays;                      /* inferred since a trap last returned */
} hl_hart;

/* Hart 0 is thread 1. */
hl_hart hl_hart_new(hl_conversion *conversion, uint64_t id);

hl_status hl_hart_check_id(uint64_t id, hl_error *err);

hl_status hl_hart_execute(hl_hart *hart, const hl_riscv_insn *insn, hl_error *err);

/* The hart came to pc, but has not executed the instruction there. */
hl_status hl_hart_reach(hl_hart *hart, uint64_t pc, hl_error *err);

/*
 * The log announces a trap at pc. After an exception, an instruction just executed there is void.
 */
hl_status hl_hart_trap(hl_hart *hart, uint64_t pc, bool is_exception, hl_error *err);

/* An indirect branch that seems to lead there was followed by a trap that is not announced. */
void hl_hart_expect_handler(hl_hart *hart, uint64_t handler);

/* The hart ran code at pc that is not known. That leaves a gap once it returns. */
hl_status hl_hart_leave(hl_hart *hart, uint64_t pc, hl_error *err);

/* The log has ended. */
hl_status hl_hart_finish(hl_hart *hart, hl_error *err);

void hl_hart_free(hl_hart *hart);

#endif
