/*
 * Follows a key's outcomes through code, one transfer of control at a time. It is freestanding:
 * `decode` uses it on the host, and the block's driver on the target.
 *
 * Every conditional branch takes the next outcome. The head fits if the path ends, by the
 * detector's rule, just as the outcomes run out. For the head 0x100 and the outcomes "NT":
 *
 *     0x100  lw    a1, 0(a0)
 *     0x104  beqz  a1, 0x10c    N: on to 0x108
 *     0x108  addi  a2, a2, 1
 *     0x10c  bnez  a0, 0x100    T: a back edge, and no outcome is left, so 0x100 fits
 */
#ifndef HL_SIM_HARDWARE_PATH_FOLLOWER_H
#define HL_SIM_HARDWARE_PATH_FOLLOWER_H

#include "models/config/path_end.h"
#include "traces/isa/insn.h"

typedef enum hl_fit {
    HL_FIT_UNDECIDED,
    HL_FITS,
    HL_DOES_NOT_FIT,
} hl_fit;

/* Set all but the last member, which starts at 0. */
typedef struct hl_follower {
    hl_path_rule rule;
    bool closed_only;
    uint64_t head_mask; /* the bits of a head that a key holds */
    uint64_t head;
    const char *outcomes; /* such as "NT" */
    size_t used;          /* of them */
} hl_follower;

/*
 * Takes the next instruction that transfers control, and sets *branch to what it did on this path.
 * While that decides nothing, go on at branch->next if the branch stays in its frame, and otherwise
 * after the instruction. That only ever leads to higher addresses.
 */
hl_fit hl_follower_take(hl_follower *follower, const hl_insn *insn, hl_branch *branch);

#endif
