/*
 * Runs this folder's modules in order. The first pass over the trace finds the graph and its loops,
 * and the last follows the program through them. Only a trace with a `throw` or a `longjmp` needs
 * the pass between.
 *
 *     pass 1          branch_set -> function_map
 *     if it escapes   landings
 *                     graph -> dispatch -> forest -> routes
 *     last pass       actions -> walker -> iterations
 */
#include "models/loops/loops.h"

#include <stdlib.h>

#include "models/loops/dispatch.h"
#include "models/loops/source_preload.h"
#include "models/loops/walker.h"
#include "models/profile/path_table.h"

enum {
    RUNS_BEFORE_PRELOAD = 1 << 21 /* by which a program has usually got going */
};

typedef enum stage {
    COUNTING_BRANCHES,
    FINDING_LANDINGS,
    WALKING,
    DONE,
} stage;

struct hl_loops {
    hl_symbols *symbols;
    hl_loop_detail detail;
    stage stage;

    hl_branch_set branches;
    uint64_t runs_seen;
    hl_source_preload preload;
    hl_function_map functions;
    hl_landings landings;
    hl_graph graph;
    hl_forest forest;
    hl_routes routes;
    hl_iterations *iterations;
    hl_loop_walker *walker;

    HL_ARRAY(hl_loop) list;
    HL_ARRAY(const hl_loop *) by_number;
};

hl_status hl_loops_create(hl_loops **out, hl_symbols *symbols, hl_loop_detail detail, hl_error *err)
{
    hl_loops *loops = *out = calloc(1, sizeof *loops);
    if (!loops)
        return hl_fail_memory(err);
    loops->symbols = symbols;
    loops->detail = detail;
    loops->landings = (hl_landings){.set = &loops->branches, .functions = &loops->functions};
    loops->routes = (hl_routes){.graph = &loops->graph, .forest = &loops->forest};
    return HL_OK;
}

bool hl_loops_wants_pass(const hl_loops *loops)
{
    return loops->stage != DONE;
}

bool hl_loops_is_in_last_pass(const hl_loops *loops)
{
    return loops->stage == WALKING;
}

hl_status hl_loops_add(hl_loops *loops, const hl_batch *batch, hl_error *err)
{
    if (loops->stage == WALKING)
        return hl_loop_walker_add(loops->walker, batch, err);
    loops->runs_seen += batch->length;
    if (loops->stage == COUNTING_BRANCHES && loops->runs_seen > RUNS_BEFORE_PRELOAD)
        hl_source_preload_start(&loops->preload, loops->symbols, &loops->branches);
    bool fits = loops->stage == COUNTING_BRANCHES ? hl_branch_set_add(&loops->branches, batch)
                                                  : hl_landings_add(&loops->landings, batch);
    return fits ? HL_OK : hl_fail_memory(err);
}

double hl_loops_progress(const hl_loops *loops, double of_pass)
{
    static const double done_before[][DONE + 2] = {
        [HL_LOOP_NESTING] = {0, 0.9, 1, 1, 1},
        [HL_LOOP_ITERATIONS] = {0, 0.3, 0.35, 1, 1},
        [HL_LOOP_FIGURES] = {0, 0.3, 0.35, 1, 1},
    };
    const double *done = &done_before[loops->detail][loops->stage];
    return done[0] + of_pass * (done[1] - done[0]);
}

static hl_loop describe(const hl_loops *loops, uint32_t number)
{
    const hl_forest_loop *shape = &loops->forest.loops.items[number];
    const hl_basic_block *blocks = loops->graph.blocks.items, *head = &blocks[shape->head];
    hl_loop loop = {
        .head = head->start,
        .test = shape->test == HL_NONE ? head->start : shape->test_address,
        .seen_at = head->seen_at,
        .depth = shape->depth,
        .headers = shape->headers,
        .number = number,
    };
    for (size_t i = 0; i < shape->blocks.count; i++)
        if (blocks[shape->blocks.items[i]].loop == number)
            loop.instructions += blocks[shape->blocks.items[i]].instructions;
    if (loops->walker) {
        loop.inclusive = hl_loop_walker_visits(loops->walker, number)->inclusive;
        loop.trips = hl_loop_walker_visits(loops->walker, number)->trips;
        loop.iterations = hl_iterations_figures(loops->iterations, number);
    }
    return loop;
}

static int heaviest_first(const void *left, const void *right)
{
    const hl_loop *a = left, *b = right;
    if (a->instructions != b->instructions)
        return hl_compare(b->instructions, a->instructions);
    return a->head != b->head ? hl_compare(a->head, b->head) : hl_compare(a->number, b->number);
}

static bool list_loops(hl_loops *loops)
{
    size_t count = loops->forest.loops.count;
    if (!hl_array_reserve(&loops->list, count) || !hl_array_extend(&loops->by_number, count))
        return false;
    loops->list.count = 0;
    for (uint32_t number = HL_OUTSIDE_LOOPS + 1; number < count; number++)
        loops->list.items[loops->list.count++] = describe(loops, number);
    qsort(loops->list.items, loops->list.count, sizeof(hl_loop), heaviest_first);
    for (size_t i = 0; i < loops->list.count; i++)
        loops->by_number.items[loops->list.items[i].number] = &loops->list.items[i];
    for (hl_loop *loop = loops->list.items; loop < loops->list.items + loops->list.count; loop++)
        loop->parent = loops->by_number.items[loops->forest.loops.items[loop->number].parent];
    loops->stage = DONE;
    return true;
}

static bool start_walking(hl_loops *loops)
{
    loops->iterations =
        hl_iterations_create(loops->forest.loops.count, loops->detail == HL_LOOP_FIGURES);
    if (!loops->iterations || !hl_routes_number(&loops->routes))
        return false;
    hl_loop_model model = {&loops->branches, &loops->functions, &loops->graph, &loops->forest,
                           &loops->routes};
    loops->walker = hl_loop_walker_create(model, loops->iterations);
    loops->stage = WALKING;
    return loops->walker;
}

static bool find_loops(hl_loops *loops)
{
    hl_landings_finish(&loops->landings);
    hl_source_preload_finish(&loops->preload);
    hl_source_cache source = HL_SOURCE_CACHE(loops->symbols);
    bool fits = hl_graph_build(&loops->graph, &loops->landings) &&
                hl_graph_add_dispatch_blocks(&loops->graph) &&
                hl_forest_build(&loops->forest, &loops->graph, &loops->functions, &source);
    hl_source_cache_free(&source);
    return fits && (loops->detail == HL_LOOP_NESTING ? list_loops(loops) : start_walking(loops));
}

static bool end_pass(hl_loops *loops)
{
    if (loops->stage == WALKING)
        return hl_loop_walker_finish(loops->walker) && list_loops(loops);
    if (loops->stage == FINDING_LANDINGS)
        return find_loops(loops);
    hl_branch_set_finish(&loops->branches);
    loops->stage = FINDING_LANDINGS;
    return hl_function_map_build(&loops->functions, &loops->branches) &&
           (loops->functions.escapes || find_loops(loops));
}

hl_status hl_loops_end_pass(hl_loops *loops, hl_error *err)
{
    return end_pass(loops) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_loops_add_detail(hl_loops *loops, hl_loop_detail detail, hl_error *err)
{
    if (loops->detail != HL_LOOP_NESTING)
        return hl_fail(err, "an earlier pass over the loops failed");
    loops->detail = detail;
    return start_walking(loops) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_loops_of_graph(hl_loops **out, hl_graph *graph, const hl_function_map *functions,
                            hl_source_cache *source, hl_error *err)
{
    HL_TRY(hl_loops_create(out, source->symbols, HL_LOOP_NESTING, err));
    hl_loops *loops = *out;
    loops->graph = *graph;
    *graph = (hl_graph){0};
    bool fits = hl_forest_build(&loops->forest, &loops->graph, functions, source) &&
                hl_routes_number(&loops->routes) && list_loops(loops);
    return fits ? HL_OK : hl_fail_memory(err);
}

const hl_loop *hl_loops_list(const hl_loops *loops, size_t *count)
{
    *count = loops->list.count;
    return loops->list.items;
}

static uint32_t number_of(const hl_loops *loops, hl_location location)
{
    uint32_t number = hl_graph_block_at(&loops->graph, location);
    const hl_basic_block *block = number == HL_NONE ? NULL : &loops->graph.blocks.items[number];
    return block && location - block->location <= block->last - block->start ? block->loop
                                                                             : HL_OUTSIDE_LOOPS;
}

static uint32_t number_at(const hl_loops *loops, uint64_t address, uint64_t time)
{
    const hl_mapped_module *module =
        loops->symbols ? hl_module_map_find(hl_symbols_modules(loops->symbols), address, time)
                       : NULL;
    return number_of(loops, hl_location_of(address, module ? module->layer : 0));
}

const hl_loop *hl_loops_at(const hl_loops *loops, hl_location location)
{
    return loops->by_number.items[number_of(loops, location)];
}

const hl_loop *hl_loops_find(const hl_loops *loops, uint64_t address, uint64_t time)
{
    return loops->by_number.items[number_at(loops, address, time)];
}

const hl_loop *hl_loops_find_path(const hl_loops *loops, const hl_path *path)
{
    uint32_t of_head = number_at(loops, path->head, path->seen_at);
    uint32_t of_latch = number_at(loops, path->latch, path->seen_at);
    uint32_t of_both = hl_forest_common_loop(&loops->forest, of_head, of_latch);
    return loops->by_number.items[of_both ? of_both : of_head ? of_head : of_latch];
}

const hl_graph *hl_loops_graph(const hl_loops *loops)
{
    return &loops->graph;
}

const hl_branch_set *hl_loops_branches(const hl_loops *loops)
{
    return &loops->branches;
}

const hl_function_map *hl_loops_functions(const hl_loops *loops)
{
    return &loops->functions;
}

const hl_routes *hl_loops_routes(const hl_loops *loops)
{
    return &loops->routes;
}

const hl_loop *hl_loops_numbered(const hl_loops *loops, uint32_t number)
{
    return loops->by_number.items[number];
}

bool hl_loop_holds(const hl_loop *outer, const hl_loop *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner;
}

static hl_iteration_step describe_step(const hl_loops *loops, hl_route_step step)
{
    if (step.block == HL_NONE)
        return (hl_iteration_step){.inner = loops->by_number.items[step.inner]};
    const hl_basic_block *blocks = loops->graph.blocks.items, *block = &blocks[step.block];
    hl_iteration_step described = {.start = block->start, .last = block->last};
    if (block->end == HL_ENDS_IN_CALL) {
        described.has_branch = true;
        described.branch = (hl_branch){.pc = block->last, .kind = HL_CALL};
    } else if (step.edge && step.edge->branch != HL_NONE) {
        described.has_branch = true;
        const hl_basic_block *to = &blocks[step.edge->to];
        described.branch = (hl_branch){.pc = block->last,
                                       .next = to->end == HL_DISPATCHES ? 0 : to->start,
                                       .kind = step.edge->kind};
    }
    return described;
}

/* An inner loop counts as a trap at its head, and a landing as a jump from the pending call. */
static uint64_t extend_id(const hl_loops *loops, uint64_t id, hl_route_step step,
                          const hl_iteration_step *described)
{
    const hl_basic_block *blocks = loops->graph.blocks.items;
    uint64_t next = step.edge ? blocks[step.edge->to].start : 0;
    if (described->inner)
        return hl_path_id_extend(id, &(hl_step){{described->inner->head, next, 0, HL_TRAP}, 0});
    const hl_basic_block *block = &blocks[step.block];
    hl_step branch = {described->branch, (uint32_t)((block->location - block->start) >> 48)};
    if (block->end == HL_ENDS_IN_CALL &&
        !hl_resumption_matches(hl_resumption_at(next, HL_BY_CALL), block->last, HL_BY_CALL))
        branch.branch = (hl_branch){block->last, next, 0, HL_IJUMP};
    return described->has_branch && branch.branch.kind != HL_CALL ? hl_path_id_extend(id, &branch)
                                                                  : id;
}

hl_status hl_loops_iteration(const hl_loops *loops, const hl_loop *loop, hl_capped_slot counted,
                             hl_iteration *iteration, hl_error *err)
{
    hl_route route = {0};
    bool fits = hl_routes_spell(&loops->routes, loop->number, counted.key, &route);
    iteration->id = hl_hash(hl_hash(1, loop->head), counted.key);
    iteration->count = counted.value;
    iteration->steps.count = 0;
    for (size_t i = 0; fits && i < route.count; i++) {
        hl_route_step step = route.items[i];
        if (step.block != HL_NONE && loops->graph.blocks.items[step.block].end == HL_DISPATCHES)
            continue;
        hl_iteration_step described = describe_step(loops, step);
        uint64_t start = described.inner ? described.inner->head : described.start;
        iteration->id =
            extend_id(loops, iteration->steps.count ? iteration->id : start, step, &described);
        fits = hl_array_push(&iteration->steps, described);
    }
    free(route.items);
    return fits ? HL_OK : hl_fail_memory(err);
}

const hl_capped_table *hl_loops_iteration_counts(const hl_loops *loops, const hl_loop *loop)
{
    return hl_iterations_counts(loops->iterations, loop->number);
}

char *hl_iteration_outcomes(const hl_iteration *iteration)
{
    char *outcomes = calloc(iteration->steps.count + 1, 1);
    for (size_t i = 0, used = 0; outcomes && i < iteration->steps.count; i++) {
        const hl_iteration_step *step = &iteration->steps.items[i];
        if (step->has_branch && hl_kind_is_conditional(step->branch.kind))
            outcomes[used++] = step->branch.kind == HL_TAKEN ? 'T' : 'N';
    }
    return outcomes;
}

void hl_loops_free(hl_loops *loops)
{
    if (!loops)
        return;
    hl_source_preload_finish(&loops->preload);
    hl_loop_walker_free(loops->walker);
    hl_iterations_free(loops->iterations);
    hl_routes_free(&loops->routes);
    hl_forest_free(&loops->forest);
    hl_graph_free(&loops->graph);
    hl_landings_free(&loops->landings);
    hl_function_map_free(&loops->functions);
    hl_branch_set_free(&loops->branches);
    free(loops->list.items);
    free(loops->by_number.items);
    free(loops);
}
