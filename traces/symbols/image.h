/* The ELF file behind a module, opened only if it is still the build that was recorded. */
#ifndef HL_TRACES_SYMBOLS_IMAGE_H
#define HL_TRACES_SYMBOLS_IMAGE_H

#include <sys/stat.h>

#include "traces/format/modules.h"
#include "traces/symbols/functions.h"
#include "traces/symbols/lines.h"
#include "traces/symbols/variables.h"

/* Zeroed, or after a failure to open, it knows no functions and no lines. */
typedef struct hl_image {
    Dwfl *dwfl;
    Dwfl_Module *dwfl_module;
    uint64_t bias; /* an address in the process, less the same address in the file */
    struct stat status;
    hl_functions functions;
    hl_lines lines;
    bool lines_loaded;
    hl_variables variables;
} hl_image;

/*
 * Opens the module's file, and reads its functions. Fails if the file is gone or is another build.
 */
hl_status hl_image_open(hl_image *image, const hl_module *module, hl_error *err);

/* The image's lines, which it owns. Debug information can be large, so it is read on first use. */
hl_lines *hl_image_lines(hl_image *image);

/* Closes the file. Every name that came from it becomes invalid. */
void hl_image_close(hl_image *image);

typedef HL_ARRAY(uint64_t) hl_addresses;

/* Appends the addresses at which `function` is entered within the module. False without memory. */
bool hl_image_find_entries(const hl_module *module, const char *function, hl_addresses *entries);

#endif
