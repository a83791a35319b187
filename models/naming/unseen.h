/*
 * Guesses the paths that ran but have no entry. Some were too cold for the table. Others are never
 * counted: the way from a function's entry to its first back edge, and from its last to the return.
 * Those hold the first and the last trip of many a loop.
 *
 * They show as an imbalance. Each path starts where one ended, so if 90 are seen to end at a head
 * and only 60 to start there, 30 went on unseen. The guess leads them to a return, or to a head at
 * which too few are seen to end, by the branches that the table shows to be likely.
 */
#ifndef HL_MODELS_NAMING_UNSEEN_H
#define HL_MODELS_NAMING_UNSEEN_H

#include "models/naming/walks.h"

/* Adds walks until about as many leave each block as arrive. False when memory runs out. */
bool hl_graph_walks_add_unseen(hl_graph_walks *walks, const hl_graph *graph, hl_path_rule rule);

#endif
