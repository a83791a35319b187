/* How a call tree is described. docs/commands/calltree.md defines the keys. */
#ifndef HL_SIM_REPORT_CALL_TREE_H
#define HL_SIM_REPORT_CALL_TREE_H

#include "sim/paths/call_tree.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"

extern const hl_fields hl_call_cost_fields, hl_call_node_fields;

/*
 * A new object with the listed rows of a finished tree: under `functions` if they are `flat`
 * totals, and else under `nodes`. Shares are of `instructions`.
 */
json_t *hl_json_call_tree(const hl_call_tree *tree, const hl_call_rows *listed, bool flat,
                          uint64_t instructions);

/* Joins an array of those, one for each program of a run, into a new one. It renumbers their nodes.
 */
json_t *hl_json_join_call_trees(const json_t *trees, bool flat);

#endif
