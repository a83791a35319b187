/* The lines that join the rows of a tree on the screen. */
#ifndef HL_SIM_CLI_SUPPORT_TREE_H
#define HL_SIM_CLI_SUPPORT_TREE_H

#include <stdbool.h>
#include <stdint.h>

/* Deeper rows say their depth instead, or the output would grow with its square. */
enum {
    CLI_MAX_INDENT = 32
};

/* Zeroed before the first row. */
typedef struct cli_tree {
    bool open[CLI_MAX_INDENT + 1]; /* for each depth, whether more siblings follow */
    char lines[CLI_MAX_INDENT * sizeof "├ " + sizeof "(4294967295) "];
} cli_tree;

/* What goes before the next row's label; valid until the next call. */
const char *cli_tree_lines(cli_tree *tree, uint32_t row_depth, bool is_last);

#endif
