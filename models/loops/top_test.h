/*
 * Finds the passes through a loop that are no trips. A loop that is tested at its top runs that
 * test once more than its body. In the graph, it looks just like one that is tested at its bottom
 * and then tidies up:
 *
 *     top:  test; leave if done        top:  body; test; leave if done
 *           body; jump to top                move registers; jump to top
 *
 * What tells them apart is the side of the test that the body lies on. With source lines, the body
 * is the code that stands after the condition. Without, it is taken to be the greater part.
 */
#ifndef HL_MODELS_LOOPS_TOP_TEST_H
#define HL_MODELS_LOOPS_TOP_TEST_H

#include "models/loops/loop_draft.h"

/* Sets its blocks' `exit` and `before_trip`, once its inner loops are marked. False without memory.
 */
bool hl_mark_top_tests(hl_loop_draft *draft);

#endif
