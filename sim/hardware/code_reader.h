/* Reads the control-flow graph around a table's entries out of the program's files. */
#ifndef HL_SIM_HARDWARE_CODE_READER_H
#define HL_SIM_HARDWARE_CODE_READER_H

#include "models/naming/code_graph.h"
#include "models/naming/spelled_table.h"
#include "traces/import/elf_code.h"

/*
 * Follows the code from each entry's head, and from the start of its function, but into no callee.
 * `symbols` must be of that code, and outlive *out. The caller frees that; it is NULL on failure.
 */
hl_status hl_code_graph_read(hl_code_graph **out, const hl_elf_code *code,
                             const hl_spelled_table *table, hl_symbols *symbols, hl_error *err);

#endif
