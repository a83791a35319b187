/*
 * Which process of a run started which. A trace ends at an exec, so a command that a shell runs is
 * two of them: the forked shell, and below that the program that it became.
 */
#ifndef HL_SIM_PATHS_PROCESS_TREE_H
#define HL_SIM_PATHS_PROCESS_TREE_H

#include "sim/paths/processes.h"

typedef struct hl_process_node {
    const hl_run_file *parent; /* earlier in the run, and perhaps not chosen; NULL if unknown */
    bool by_exec;              /* it took its parent's place, rather than being forked from it */
    uint64_t descendants_work; /* the instructions of the chosen processes below it */
} hl_process_node;

/* A node for each chosen process, in their order. The caller frees them. NULL without memory. */
hl_process_node *hl_process_tree(const hl_processes *chosen);

#endif
