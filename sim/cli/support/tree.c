/* Draws the lines of a tree row by row, remembering which depths have siblings still to come. */
#include "sim/cli/support/tree.h"

#include <stdio.h>
#include <string.h>

const char *cli_tree_lines(cli_tree *tree, uint32_t row_depth, bool is_last)
{
    char *at = tree->lines;
    *at = '\0';
    for (uint32_t depth = 1; depth <= row_depth && depth <= CLI_MAX_INDENT; depth++) {
        if (depth == row_depth)
            tree->open[depth] = !is_last;
        at = stpcpy(at, depth == row_depth ? (tree->open[depth] ? "├ " : "└ ")
                                           : (tree->open[depth] ? "│ " : "  "));
    }
    if (row_depth > CLI_MAX_INDENT)
        sprintf(at, "(%u) ", row_depth);
    return tree->lines;
}
