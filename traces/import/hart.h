/*
 * Turns the instructions that a RISC-V hart (hardware thread) executes into branches. What an
 * instruction did is known only once the next address is. If the instruction cannot lead there, a
 * trap that the log did not announce must have come between the two:
 *
 *     executed            gives, with its count of instructions
 *     0x100  addi
 *     0x104  bne 0x100    0x104 taken 0x100 2
 *     0x100  addi         0x104 trap  0x800 1
 *     0x800  csrr
 *
 * Functions that return a status fail if the trace cannot be written, or if so many traps are
 * inferred that the code cannot be the code that ran.
 */
#ifndef HL_TRACES_IMPORT_HART_H
#define HL_TRACES_IMPORT_HART_H

#include "traces/import/pending.h"
#include "traces/isa/riscv.h"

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
    hl_insn last;
    uint64_t insns; /* retired since the last branch, without `last` */
    hl_pending pending;

    /* Of the traps that were not announced: */
    uint64_t handlers[HL_KNOWN_HANDLERS]; /* the newest, as a ring */
    size_t handler_count;                 /* ever found */
    unsigned unreturned_traps;            /* inferred since a trap last returned */
    unsigned custom_leaps;                /* those of them that followed a custom instruction */
} hl_hart;

/*
 * A hart that writes to the job as thread id + 1. Check the id first, and free the hart after use.
 */
hl_hart hl_hart_new(hl_import_job *job, uint64_t id);

/* Fails unless the id is below HL_MAX_HARTS. */
hl_status hl_hart_check_id(uint64_t id, hl_error *err);

/* The hart executed this instruction, which settles the one before. The instruction is copied. */
hl_status hl_hart_execute(hl_hart *hart, const hl_insn *insn, hl_error *err);

/* The hart came to pc, but has not executed the instruction there. */
hl_status hl_hart_reach(hl_hart *hart, uint64_t pc, hl_error *err);

/*
 * The log announces a trap at pc, and the next address will be the handler's. If it is an
 * exception, an instruction that was just executed at pc does not count as retired.
 */
hl_status hl_hart_trap(hl_hart *hart, uint64_t pc, bool is_exception, hl_error *err);

/*
 * Notes the address of a trap handler. An indirect branch that seems to lead there is then taken to
 * be followed by an unannounced trap.
 */
void hl_hart_expect_handler(hl_hart *hart, uint64_t handler);

/* The hart ran code at pc that is not known. That leaves a gap once it returns. */
hl_status hl_hart_leave(hl_hart *hart, uint64_t pc, hl_error *err);

/* Call once, when the log has ended. Writes the remaining branches, and ends the thread. */
hl_status hl_hart_finish(hl_hart *hart, hl_error *err);

/* Frees the hart's memory, and writes nothing. */
void hl_hart_free(hl_hart *hart);

#endif
