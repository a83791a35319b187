/*
 * A module's parameters and ports, read from its source, so that nothing else need list them. It
 * knows only the style of rtl/: one declaration to a line, and a comment above each group of ports.
 */
#ifndef HL_SIM_HARDWARE_MODULE_HEADER_H
#define HL_SIM_HARDWARE_MODULE_HEADER_H

#include "common/array.h"
#include "common/error.h"

/* A parameter or a port. */
typedef struct hl_header_item {
    char name[48];
    char role[16];     /* "parameter", "input" or "output" */
    char type[48];     /* "int", "logic [PcBits-1:0]" */
    char initial[64];  /* a parameter's default, as it is written */
    char group[32];    /* the first word of the last comment line among the ports, or empty */
    char comment[128]; /* the one that ends its line */
} hl_header_item;

typedef struct hl_module_header {
    HL_ARRAY(hl_header_item) parameters, ports;
} hl_module_header;

/*
 * Reads the first module of `source`, and keeps no pointer into that. `name` is for messages. The
 * caller frees the header, even if this fails.
 */
hl_status hl_module_header_parse(hl_module_header *module, const char *source, const char *name,
                                 hl_error *err);

/* NULL if it has no such parameter. */
const hl_header_item *hl_module_header_parameter(const hl_module_header *module, const char *name);

void hl_module_header_free(hl_module_header *module); /* accepts a zeroed one */

#endif
