/*
 * Works out once what a branch does to loops and call frames, as a short list of actions.
 *
 * The actions cover the branch and the straight code after it, up to the next branch, since that
 * code may fall into a loop. So they are the same whatever came before, and a run's actions are
 * those of its branches, one after another. For example, a branch that leaves an inner loop and
 * goes to the header of the outer one has two: HL_LEAVE, and then HL_NEXT_TRIP.
 */
#ifndef HL_MODELS_LOOPS_ACTIONS_H
#define HL_MODELS_LOOPS_ACTIONS_H

#include "models/loops/routes.h"

typedef enum hl_action_kind {
    HL_NEXT_TRIP,         /* ends a trip of the innermost loop, and starts the next */
    HL_ENTER,             /* enters `loop`, and starts its first trip */
    HL_ENTER_BEFORE_TRIP, /* the same, but the code up to HL_NEXT_TRIP is not a trip */
    HL_LEAVE,             /* leaves the innermost loop, and ends its last trip */
    HL_LEAVE_AT_TOP,      /* the same, but only the test at its top ran, which is not a trip */
    HL_SUSPEND,           /* a call or a trap starts a frame */
    HL_RESUME,            /* a return resumes a frame */
    HL_ESCAPE,            /* a `throw` or a `longjmp` lands in one; see function_map.h */
    HL_TURN_UP,           /* control appears at `block`, although no edge of the graph led there */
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

/*
 * Appends the actions of the branch of that number in the set, with offsets from just after it.
 * Returns the loop that control is in after them.
 */
uint32_t hl_actions_add_branch(hl_actions *actions, uint32_t number);

/*
 * Appends the actions that move control from `loop` to the block `to`, where no branch of the set
 * does so. `from` is the block of the pending call if an escape has led there, and else HL_NONE.
 */
void hl_actions_add_detour(hl_actions *actions, uint32_t loop, uint32_t from, uint32_t to);

#endif
