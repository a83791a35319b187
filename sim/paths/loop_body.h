/* All of a loop's code that ran: its own blocks, and each loop directly inside it as one part. */
#ifndef HL_SIM_PATHS_LOOP_BODY_H
#define HL_SIM_PATHS_LOOP_BODY_H

#include "sim/paths/listing.h"

/* The loop directly inside `outer` that holds a block, or `outer` for its own; or else NULL. */
const hl_loop *hl_loop_part_of(const hl_loops *loops, const hl_loop *outer,
                               const hl_basic_block *block);

/*
 * Appends the parts by address, from the head onward and then those below it. A conditional branch
 * is given as taken if it ever was, and an indirect jump with its commonest target.
 */
hl_status hl_loop_body(hl_listed_steps *steps, const hl_loops *loops, const hl_loop *loop,
                       hl_error *err);

#endif
