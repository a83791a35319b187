/* An edge leaves some loops, may end a trip of the one that holds it, and enters some others. */
#include "models/loops/actions.h"

static void add(hl_actions *actions, hl_action action)
{
    action.increment = actions->increment;
    action.offset = actions->offset;
    actions->increment = 0;
    actions->out_of_memory |= !hl_array_push(&actions->list, action);
}

static void leave(hl_actions *actions, uint32_t loop, uint32_t outer, bool fails_test)
{
    for (; loop != outer; loop = actions->model.forest->loops.items[loop].parent) {
        add(actions, (hl_action){.kind = fails_test ? HL_LEAVE_AT_TOP : HL_LEAVE});
        fails_test = false;
    }
}

static void enter(hl_actions *actions, uint32_t loop, uint32_t number)
{
    const hl_basic_block *block = &actions->model.graph->blocks.items[number];
    while (loop != block->loop) {
        loop = hl_forest_child_toward(actions->model.forest, loop, block->loop);
        bool before_trip = loop == block->loop && block->before_trip;
        add(actions,
            (hl_action){.kind = before_trip ? HL_ENTER_BEFORE_TRIP : HL_ENTER, .loop = loop});
        actions->increment = hl_routes_start(actions->model.routes, loop, number);
    }
}

static void add_edge(hl_actions *actions, const hl_graph_edge *edge)
{
    const hl_graph *graph = actions->model.graph;
    leave(actions, graph->blocks.items[edge->from].loop, edge->loop,
          graph->blocks.items[edge->from].exit == HL_EXIT_AT_TOP);
    actions->increment += actions->model.routes->increments.items[edge - graph->edges.items];
    if (edge->ends_trip) {
        add(actions, (hl_action){.kind = HL_NEXT_TRIP});
        actions->increment = hl_routes_start(actions->model.routes, edge->loop, edge->to);
    }
    enter(actions, edge->loop, edge->to);
}

static void add_move(hl_actions *actions, uint32_t loop, uint32_t from, uint32_t to)
{
    const hl_graph *graph = actions->model.graph;
    const hl_graph_edge *edge = from != HL_NONE && graph->blocks.items[from].loop == loop
                                    ? hl_graph_edge_between(graph, from, to)
                                    : NULL;
    if (edge) {
        add_edge(actions, edge);
        return;
    }
    uint32_t common =
        hl_forest_common_loop(actions->model.forest, loop, graph->blocks.items[to].loop);
    leave(actions, loop, common, false);
    enter(actions, common, to);
}

/* After a setjmp, the graph's edge passes over the test, which the next run will take all the same.
 */
void hl_actions_add_detour(hl_actions *actions, uint32_t loop, uint32_t from, uint32_t to)
{
    const hl_graph *graph = actions->model.graph;
    const uint64_t *increments = actions->model.routes->increments.items;
    add_move(actions, loop, from, to);
    if (from == HL_NONE || hl_graph_edge_between(graph, from, to))
        return;
    uint64_t correction = 0;
    HL_EACH_EDGE (test, graph, to) {
        const hl_graph_edge *landing = hl_graph_edge_between(graph, from, test->to);
        if (landing && landing->loop == test->loop && test->loop == graph->blocks.items[to].loop &&
            (!correction || !graph->blocks.items[test->to].follows_call))
            correction =
                increments[landing - graph->edges.items] - increments[test - graph->edges.items];
    }
    actions->increment += correction;
}

static void add_step(hl_actions *actions, uint32_t from, uint32_t to)
{
    add_move(actions, actions->model.graph->blocks.items[from].loop, from, to);
}

static void add_jump(hl_actions *actions, uint32_t from, uint32_t to)
{
    const hl_graph *graph = actions->model.graph;
    uint32_t dispatch = graph->blocks.items[from].dispatch;
    if (dispatch != HL_NONE && !hl_graph_edge_between(graph, from, to)) {
        add_step(actions, from, dispatch);
        from = dispatch;
    }
    add_step(actions, from, to);
}

/* Returns the loop that it ends in. */
static uint32_t add_straight_code(hl_actions *actions, uint32_t block)
{
    const hl_graph *graph = actions->model.graph;
    for (; graph->blocks.items[block].end == HL_FALLS_THROUGH &&
           hl_graph_edge_between(graph, block, block + 1);
         block++) {
        actions->offset += graph->blocks.items[block].length;
        add_step(actions, block, block + 1);
    }
    return graph->blocks.items[block].loop;
}

static void add_resumption(hl_actions *actions, hl_action_kind kind,
                           const hl_executed_branch *branch, uint32_t block)
{
    add(actions,
        (hl_action){
            .kind = (uint8_t)kind,
            .by = hl_kind_returns(branch->branch.kind)
                      ? (uint8_t)hl_suspension_of(branch->branch.kind)
                      : 0,
            .location = branch->to,
            .block = block,
            .loop = block == HL_NONE ? HL_NONE : actions->model.graph->blocks.items[block].loop,
        });
}

static void add_return(hl_actions *actions, const hl_executed_branch *ret, uint32_t call,
                       uint32_t to)
{
    uint32_t site = call == HL_NONE ? to : actions->model.graph->of_branches.items[call].from;
    add_resumption(actions, HL_RESUME, ret, site);
    if (call != HL_NONE)
        add_step(actions, site, to);
}

static void add_call(hl_actions *actions, const hl_executed_branch *call, uint32_t to)
{
    add(actions, (hl_action){.kind = HL_SUSPEND,
                             .by = (uint8_t)hl_suspension_of(call->branch.kind),
                             .location = call->from});
    actions->increment = hl_hash(1, call->to);
    enter(actions, HL_OUTSIDE_LOOPS, to);
}

uint32_t hl_actions_add_branch(hl_actions *actions, uint32_t number)
{
    const hl_executed_branch *branch = &actions->model.branches->branches.items[number];
    hl_branch_role role = actions->model.functions->roles.items[number];
    hl_kind kind = branch->branch.kind;
    uint32_t from = actions->model.graph->of_branches.items[number].from;
    uint32_t to = actions->model.graph->of_branches.items[number].to;
    actions->increment = actions->offset = 0;
    if (kind == HL_TRAP_RET) {
        add_resumption(actions, HL_RESUME, branch, HL_NONE);
        return HL_NONE;
    }
    if (kind == HL_RET && actions->model.graph->blocks.items[from].end == HL_ENDS_IN_TEST)
        add_step(actions, from, hl_graph_return_block(actions->model.graph));
    if (role.escapes)
        add_resumption(actions, HL_ESCAPE, branch, to);
    else if (kind == HL_RET)
        add_return(actions, branch, role.call, to);
    else if (hl_kind_stays_in_frame(kind))
        add_jump(actions, from, to);
    else
        add_call(actions, branch, to);
    return add_straight_code(actions, to);
}
