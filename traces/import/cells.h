/* Splits a line into cells, as people type them and as spreadsheets save them. */
#ifndef HL_TRACES_IMPORT_CELLS_H
#define HL_TRACES_IMPORT_CELLS_H

#include <stddef.h>

enum {
    HL_MAX_CELLS = 64,
    HL_ANY_SEPARATOR = 0 /* any run of blanks, commas and semicolons, so that no cell is empty */
};

typedef struct hl_cells {
    size_t count;              /* may exceed HL_MAX_CELLS; the rest are not kept */
    char *items[HL_MAX_CELLS]; /* without their quotes or the blanks around them */
    char *comment;             /* what follows '#', or NULL */

    /* With HL_ANY_SEPARATOR: the first place where a spreadsheet would see an empty cell. */
    size_t first_empty; /* SIZE_MAX if there is none */
} hl_cells;

/* Cuts up the line in place, at `separator` or HL_ANY_SEPARATOR. The cells point into the line. */
void hl_cells_split(hl_cells *cells, char *line, char separator);

#endif
