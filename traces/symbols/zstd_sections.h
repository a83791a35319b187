/* Debug sections that are compressed with zstd, which elfutils before 0.189 passes over. */
#ifndef HL_TRACES_SYMBOLS_ZSTD_SECTIONS_H
#define HL_TRACES_SYMBOLS_ZSTD_SECTIONS_H

#include <libelf.h>

#include "common/error.h"

/*
 * Makes a file in memory that is `elf` with those sections expanded, and that serves for its debug
 * information only. The caller closes *fd. HL_END if there is no such section, or `elf` is NULL.
 */
hl_status hl_zstd_sections_expand(Elf *elf, int *fd, hl_error *err);

#endif
