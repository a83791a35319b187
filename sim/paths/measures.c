/*
 * Everything is counted for the blocks of the control-flow graph, and each block then goes to its
 * function and its loop. So it does not matter where an optimiser has moved a block.
 */
#include "sim/paths/measures.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

const char *const hl_measure_names[] = {"instructions", "taken", "mispredictions",
                                        "cache_lines",  "pages", NULL};

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return XXH64(text, strlen(text), hash);
}

static const hl_module *module_at(const hl_measures *measures, uint64_t address, uint64_t time)
{
    const hl_mapped_module *mapped =
        hl_module_map_find(hl_symbols_modules(measures->symbols), address, time);
    return mapped && *mapped->module.path ? &mapped->module : NULL;
}

static bool has_build(const hl_module_map *map, const hl_module *module)
{
    for (size_t i = 0; i < map->modules.count; i++) {
        const hl_module *each = &map->modules.items[i].module;
        if (hl_file_id_equal(&each->id, &module->id) &&
            (module->id.kind != HL_ID_NONE || strcmp(each->path, module->path) == 0))
            return true;
    }
    return false;
}

static bool has_name(const hl_module_map *map, const hl_module *module)
{
    for (size_t i = 0; i < map->modules.count; i++)
        if (strcmp(basename(map->modules.items[i].module.path), basename(module->path)) == 0)
            return true;
    return false;
}

bool hl_measures_share_build(const hl_measures *measures, uint64_t address, uint64_t time)
{
    const hl_module *module = module_at(measures, address, time);
    return !module || has_build(measures->other_modules, module);
}

/*
 * A file is known by its build if both runs have that, or else by its name if both have that. The
 * files that remain, such as `prog` and `prog.bolt`, count as one.
 */
static hl_measured_code identify_function(const hl_measures *measures, const hl_basic_block *block,
                                          const hl_place *place)
{
    const hl_module *module = module_at(measures, block->start, block->seen_at);
    if (!module)
        return (hl_measured_code){.function = hash_text(1, place->label)};
    bool is_shared = has_build(measures->other_modules, module);
    uint64_t key =
        is_shared && module->id.kind != HL_ID_NONE  ? XXH64(module->id.bytes, module->id.size, 0)
        : has_name(measures->other_modules, module) ? hash_text(0, basename(module->path))
                                                    : 0;
    if (place->function)
        return (hl_measured_code){.function = hash_text(key, place->function)};
    uint64_t entry = is_shared && place->entry ? place->entry - block->start + place->offset : 0;
    return (hl_measured_code){.function = hl_hash(key, entry), .is_anonymous = !entry};
}

/* What grouping keeps track of. */
typedef struct grouping {
    hl_measures *measures;
    const hl_code_filter *filter;
    const hl_graph *graph;
    HL_ARRAY(uint64_t) taken;    /* by block */
    hl_numbering function_keys;  /* their numbers are those of `functions` */
    HL_ARRAY(uint32_t) of_block; /* each block's function */
    hl_place latest;             /* of the block before */
    uint32_t latest_function;
} grouping;

static bool count_taken(grouping *g)
{
    const hl_branch_set *set = hl_loops_branches(g->measures->loop_profile.loops);
    if (!hl_array_reserve(&g->taken, 1) || !hl_array_extend(&g->taken, g->graph->code_blocks))
        return false;
    for (size_t i = 0; i < set->branches.count; i++) {
        const hl_executed_branch *each = &set->branches.items[i];
        if (each->branch.kind == HL_TAKEN || each->branch.kind == HL_JUMP)
            g->taken.items[g->graph->of_branches.items[i].from] += each->count;
    }
    return true;
}

/* Blocks come by address, so most are in the function of the one before. */
static bool find_function(grouping *g, const hl_basic_block *block, uint32_t *number)
{
    hl_measures *measures = g->measures;
    hl_place place = hl_symbols_place(measures->symbols, block->start, block->seen_at);
    if (place.label != g->latest.label || place.module != g->latest.module) {
        hl_measured_code function = identify_function(measures, block, &place);
        if (!hl_numbering_get(&g->function_keys, (hl_triple){.a = function.function},
                              &g->latest_function) ||
            (g->latest_function == measures->functions.count &&
             !hl_array_push(&measures->functions, function)))
            return false;
        g->latest = place;
    }
    *number = g->latest_function;
    return true;
}

static bool add_block(hl_measured_code *code, const hl_basic_block *block,
                      const uint64_t values[HL_CACHE_LINES])
{
    for (int i = 0; i < HL_CACHE_LINES; i++)
        code->values[i] += values[i];
    return hl_array_push(&code->blocks, block);
}

static bool group_block(grouping *g, uint32_t number)
{
    hl_measures *measures = g->measures;
    const hl_basic_block *block = &g->graph->blocks.items[number];
    uint32_t *function = &g->of_block.items[number];
    if (!find_function(g, block, function))
        return false;
    const hl_predicted_branch *branch =
        block->end == HL_FALLS_THROUGH
            ? NULL
            : hl_mispredictions_find(&measures->mispredictions,
                                     block->location + (block->last - block->start));
    uint64_t values[] = {block->instructions, g->taken.items[number],
                         branch ? branch->mispredictions : 0};
    if (!(values[0] | values[1] | values[2]) ||
        !hl_code_filter_passes_address(g->filter, measures->symbols, block->last, block->seen_at))
        return true;
    return add_block(&measures->whole, block, values) &&
           add_block(&measures->functions.items[*function], block, values) &&
           (block->loop == HL_OUTSIDE_LOOPS ||
            add_block(&measures->loops.items[block->loop], block, values));
}

/* Needs `loops` to be by number still. An edge may enter several loops of a nest at once. */
static void describe_loops(const grouping *g)
{
    hl_measures *measures = g->measures;
    const hl_loops *found = measures->loop_profile.loops;
    hl_measured_code *loops = measures->loops.items;
    for (size_t i = 0; i < measures->loop_profile.count; i++) {
        const hl_loop *loop = &measures->loop_profile.list[i];
        loops[loop->number].loop = loop;
    }
    for (size_t i = 0; i < g->graph->code_blocks; i++) {
        const hl_basic_block *block = &g->graph->blocks.items[i];
        hl_measured_code *code = &loops[block->loop];
        if (code->loop && (!code->function || block->start == code->loop->head))
            code->function = measures->functions.items[g->of_block.items[i]].function;
    }
    for (size_t i = 0; i < g->graph->edges.count; i++) {
        const hl_graph_edge *edge = &g->graph->edges.items[i];
        const hl_loop *inside = hl_loops_numbered(found, g->graph->blocks.items[edge->to].loop);
        for (; inside && inside->number != edge->loop; inside = inside->parent)
            loops[inside->number].entries += edge->count;
        if (edge->ends_trip)
            loops[edge->loop].back_edges += edge->count;
    }
}

static bool measure_size(hl_measured_code *code)
{
    return hl_footprint_count(&code->blocks, HL_CACHE_LINE_SIZE, &code->values[HL_CACHE_LINES]) &&
           hl_footprint_count(&code->blocks, HL_PAGE_SIZE, &code->values[HL_PAGES]);
}

/* Drops those that have no blocks, and gives the others their sizes. */
static bool finish_list(hl_measured_list *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].blocks.count)
            list->items[kept++] = list->items[i];
    list->count = kept;
    for (size_t i = 0; i < list->count; i++)
        if (!measure_size(&list->items[i]))
            return false;
    return true;
}

static bool group_blocks(hl_measures *measures, const hl_code_filter *filter)
{
    grouping g = {.measures = measures,
                  .filter = filter,
                  .graph = hl_loops_graph(measures->loop_profile.loops)};
    bool fits = count_taken(&g) && hl_array_extend(&g.of_block, g.graph->code_blocks) &&
                hl_array_extend(&measures->loops, measures->loop_profile.count + 1);
    for (uint32_t i = 0; fits && i < g.graph->code_blocks; i++)
        fits = group_block(&g, i);
    if (fits)
        describe_loops(&g);
    free(g.taken.items);
    free(g.of_block.items);
    hl_numbering_free(&g.function_keys);
    return fits && finish_list(&measures->functions) && finish_list(&measures->loops) &&
           measure_size(&measures->whole);
}

hl_status hl_measures_read(hl_measures *measures, hl_reader *reader, const hl_window *window,
                           hl_loop_progress *progress, void *context, hl_error *err)
{
    hl_loop_profile *profile = &measures->loop_profile;
    HL_TRY(hl_loop_profile_start(profile, measures->symbols, HL_LOOP_NESTING, err));
    profile->mispredictions = &measures->mispredictions;
    hl_reader_rewind(reader);
    return hl_loop_profile_read(profile, reader, window, progress, context, err);
}

static void free_list(hl_measured_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].blocks.items);
    free(list->items);
    *list = (hl_measured_list){0};
}

static void forget_groups(hl_measures *measures)
{
    free_list(&measures->functions);
    free_list(&measures->loops);
    free(measures->whole.blocks.items);
    measures->whole = (hl_measured_code){0};
}

hl_status hl_measures_group(hl_measures *measures, const hl_code_filter *filter, hl_error *err)
{
    forget_groups(measures);
    if (!group_blocks(measures, filter))
        return hl_fail_memory(err);
    /* No block has what a thread retires before its first block or after its last branch. */
    if (!hl_code_filter_is_set(filter))
        measures->whole.values[HL_INSTRUCTIONS] = measures->loop_profile.counts.total.insns;
    return HL_OK;
}

void hl_measures_free(hl_measures *measures)
{
    forget_groups(measures);
    hl_mispredictions_free(&measures->mispredictions);
    hl_loop_profile_free(&measures->loop_profile);
}
