/*
 * Works out once what a branch does to loops and call frames, as a short list of actions.
 *
 * They take control from the branch up to the next one, through the straight code between, which
 * may fall into a loop. So they are the same whatever came before, and a run's actions are those of
 * its branches, one after another.
 */
#ifndef HL_MODELS_LOOPS_ACTIONS_H
#define HL_MODELS_LOOPS_ACTIONS_H

#include "models/loops/routes.h"

typedef enum hl_action_kind {
    HL_NEXT_TRIP,
    HL_ENTER,
    HL_ENTER_BEFORE_TRIP, /* the pass that it starts is no trip */
    HL_LEAVE,
    HL_LEAVE_AT_TOP, /* the pass that it ends was no trip */
    HL_SUSPEND,
    HL_RESUME,
    HL_ESCAPE,
    HL_TURN_UP, /* at a block that the graph does not lead to */
} hl_action_kind;

typedef struct hl_action {
    uint64_t increment;   /* is first added to the route of the innermost loop */
    hl_location location; /* a frame is suspended at it, or resumed by a transfer to it */
    uint64_t offset;      /* instructions since its branch; in a run, since the run began */
    uint32_t loop;        /* that is entered; or that control is in after HL_RESUME or HL_ESCAPE */
    uint32_t block;       /* where control is then; HL_NONE if that is left to the next run */
    uint8_t kind, by;     /* an hl_action_kind; and an hl_suspension, for frames */
} hl_action;

/* What actions are made from. All of it must be finished. */
typedef struct hl_loop_model {
    const hl_branch_set *branches;
    const hl_function_map *functions;
    const hl_graph *graph;
    const hl_forest *forest;
    const hl_routes *routes;
} hl_loop_model;

/* Set `model`, and zero the rest. The functions below append to it. */
typedef struct hl_actions {
    hl_loop_model model;
    HL_ARRAY(hl_action) list;
    uint64_t increment; /* that comes after the last action */
    uint64_t offset;
    bool out_of_memory;
} hl_actions;

/* For the branch of that number in the set, with offsets from just after it. Returns the loop that
 * they end in. */
uint32_t hl_actions_add_branch(hl_actions *actions, uint32_t number);

/*
 * For control that is in a loop, and turns up at a block. `from` is the block of the pending call
 * if an escape has led there, and else HL_NONE.
 */
void hl_actions_add_detour(hl_actions *actions, uint32_t loop, uint32_t from, uint32_t to);

#endif
