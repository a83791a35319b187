/*
 * Chooses the edges of a loop that end one trip and start the next. That decides both its trip
 * count and its inner loops.
 *
 * As a rule they are the edges to its header, the block at which it is entered. An optimiser can
 * break that rule. It gives each arm of an `if` its own copy of the loop's test, and sends the
 * copies to different blocks; one loop then looks like two. Or it enters a nest at the inner loop;
 * two loops then look like one. Where source lines show that, trips end at the copies of the test.
 */
#ifndef HL_MODELS_LOOPS_TRIP_ENDS_H
#define HL_MODELS_LOOPS_TRIP_ENDS_H

#include "models/loops/loop_draft.h"

/* Marks the edges, and sets the loop's `headers`, `head` and `test`. False without memory. */
bool hl_choose_trip_ends(hl_loop_draft *draft);

#endif
