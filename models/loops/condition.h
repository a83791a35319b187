/*
 * Finds a loop's condition: the test of its `for`, `while` or `do`. With source lines, that is the
 * test that stands first in the source, or else last. An optimiser may have made copies of it.
 */
#ifndef HL_MODELS_LOOPS_CONDITION_H
#define HL_MODELS_LOOPS_CONDITION_H

#include "models/loops/loop_draft.h"

/* Sets the draft's `loop.test`, and its notes on the condition. Its headers must be known. */
void hl_find_condition(hl_loop_draft *draft);

/* Whether the block ends in a test that is part of the condition, as far as source lines tell. */
bool hl_is_in_condition(hl_loop_draft *draft, uint32_t block);

/* Whether it is the last such test before the body, in any of the copies. */
bool hl_ends_condition(hl_loop_draft *draft, uint32_t block);

#endif
