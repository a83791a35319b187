/* The ELF file behind a module, opened only if it is still the build that was recorded. */
#ifndef HL_TRACES_SYMBOLS_IMAGE_H
#define HL_TRACES_SYMBOLS_IMAGE_H

#include <sys/stat.h>

#include "traces/symbols/binaries.h"
#include "traces/symbols/functions.h"
#include "traces/symbols/lines.h"
#include "traces/symbols/names.h"
#include "traces/symbols/thumb.h"
#include "traces/symbols/variables.h"

/* Zeroed, or after a failure to open, it knows no functions and no lines. */
typedef struct hl_image {
    Dwfl *dwfl;
    Dwfl_Module *dwfl_module;
    uint64_t bias; /* an address in the process, less the same address in the file */
    struct stat status;
    hl_functions functions;
    hl_thumb_map thumb;
    bool has_code; /* false if all that there is is a debug file */

    /* These wait for hl_image_load_debug. */
    Dwfl_Module *debug_module; /* `dwfl_module`, or that of `expanded` */
    Dwfl *expanded;            /* a copy without zstd compression, if one is needed */
    hl_lines lines;
    hl_variables variables;
} hl_image;

/*
 * Opens the module's file, or what `binaries` has of its build, and reads its functions. Fails if
 * there is only a file that is gone or is another build.
 */
hl_status hl_image_open(hl_image *image, const hl_module *module, const hl_binaries *binaries,
                        hl_error *err);

/* Debug information can be large, so it is read only by the first call of this. */
hl_status hl_image_load_debug(hl_image *image, hl_error *err);

/* Closes the file. Every name that came from it becomes invalid. */
void hl_image_close(hl_image *image);

typedef HL_ARRAY(uint64_t) hl_addresses;

/* Appends the addresses at which `function` is entered within the module. False without memory. */
bool hl_image_find_entries(const hl_module *module, const hl_binaries *binaries,
                           const char *function, hl_addresses *entries);

/* Offers `near` the name of each of the module's functions, as what `typed` may have meant. */
void hl_image_suggest(const hl_module *module, const hl_binaries *binaries, const char *typed,
                      hl_near_name *near);

#endif
