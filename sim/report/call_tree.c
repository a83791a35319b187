/* The fields of a call tree's functions and nodes. */
#include "sim/report/call_tree.h"

#include "common/search.h"
#include "sim/report/field_table.h"
#include "sim/report/processes.h"

// clang-format off
#define CALL_COST(F) \
    F(thread,    COUNT, CSV SHOW(1, NULL),   thread) \
    F(label,     TEXT, CSV, \
      is_root ? json_sprintf("[thread %u]", thread) : hl_json_text(function->label)) \
    F(function,  TEXT,  NULLABLE CSV,        function->name) \
    F(module,    TEXT,  NULLABLE CSV,        function->module) \
    F(calls,     COUNT, CSV SHOW(5, NULL),   cost->calls) \
    F(inclusive, COUNT, CSV SHOW(3, NULL),   cost->inclusive) \
    F(exclusive, COUNT, CSV SHOW(4, NULL),   cost->exclusive) \
    F(share,     SHARE, CSV SHOW(2, NULL),   hl_json_share(cost->inclusive, instructions)) \
    F(recursive, FLAG,  CSV,                 cost->recursive) \
    HL_PROGRAM_FIELD(F, 6) \
    F(drawing,   TEXT,  SHOW(7, "function"), NOT_IN_JSON)
HL_FIELDS(hl_call_cost_fields, CALL_COST, .name = "CallCost", .csv = "*, complete, program");

#define CALL_NODE(F) \
    F(cost,   GROUP(hl_call_cost_fields), CSV SHOW(1, NULL), \
      add_cost(row, node->thread, &functions[node->function], &node->cost, !at.depth, \
               instructions)) \
    F(node,   COUNT, CSV,               at.number) \
    F(parent, COUNT, CSV,               IF(at.depth, node->parent)) \
    F(depth,  COUNT, CSV,               at.depth)
HL_FIELDS(hl_call_node_fields, CALL_NODE, .name = "CallNode", .screen = "*, -thread",
          .csv = "node, parent, depth, *, complete, program");

#define CALL_TREE(F) \
    F(instructions, COUNT, JSON, instructions) \
    F(functions,    LIST(hl_call_cost_fields), JSON, ONLY_IF(flat, rows)) \
    F(nodes,        LIST(hl_call_node_fields), JSON, ONLY_IF(!flat, rows))
static HL_FIELDS(call_tree_fields, CALL_TREE, .name = "CallTree");
// clang-format on

static void add_cost(json_t *row, uint32_t thread, const hl_function_info *function,
                     const hl_call_cost *cost, bool is_root, uint64_t instructions)
{
    HL_SET_FIELDS(row, CALL_COST);
}

json_t *hl_json_call_tree(const hl_call_tree *tree, const hl_call_rows *listed, bool flat,
                          uint64_t instructions)
{
    const hl_function_info *functions = tree->functions.functions.items;
    json_t *result = json_object(), *rows = json_array();
    for (size_t i = 0; i < listed->count; i++) {
        hl_call_row at = listed->items[i];
        json_t *row = hl_json_new_row(rows);
        if (flat) {
            const hl_call_total *total = &tree->totals.items[at.number];
            add_cost(row, total->thread, &functions[total->function], &total->cost, false,
                     instructions);
        } else {
            const hl_call_node *node = &tree->nodes.items[at.number];
            HL_SET_FIELDS(row, CALL_NODE);
        }
    }
    HL_SET_FIELDS(result, CALL_TREE);
    return result;
}

/* Adds `first` to each node's number, and returns one more than the highest. */
static uint64_t renumber(const json_t *nodes, uint64_t first)
{
    uint64_t next = first;
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        json_t *row = json_array_get(nodes, i);
        uint64_t node = first + hl_json_count_at(row, "node");
        json_object_set_new(row, "node", hl_json_count(node));
        if (hl_json_count_at(row, "depth"))
            json_object_set_new(row, "parent",
                                hl_json_count(first + hl_json_count_at(row, "parent")));
        next = hl_most(next, node + 1);
    }
    return next;
}

json_t *hl_json_join_call_trees(const json_t *trees, bool flat)
{
    uint64_t next = 0;
    for (size_t i = 0; i < json_array_size(trees); i++)
        next = renumber(json_object_get(json_array_get(trees, i), "nodes"), next);
    json_t *sum = hl_json_sum(trees);
    hl_json_set_shares(json_object_get(sum, flat ? "functions" : "nodes"), "share", "inclusive",
                       hl_json_count_at(sum, "instructions"));
    return sum;
}
