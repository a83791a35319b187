/* The blocks of a file or a pipe. Undoes gzip, since libarchive does not verify its checksums. */
#ifndef HL_TRACES_IMPORT_SOURCE_H
#define HL_TRACES_IMPORT_SOURCE_H

#include <stddef.h>
#include <stdint.h>

#include "common/error.h"

#define HL_DAMAGED "the input is damaged or cut short"

typedef struct hl_source hl_source;

/* "-" is standard input. */
hl_status hl_source_open(hl_source **out, const char *path, hl_error *err);

/* The block stays valid until the next call. Its size is 0 only at the end. */
hl_status hl_source_read(hl_source *source, const void **block, size_t *size, hl_error *err);

/* How much of the file has been read, from 0 to 1; 0 for a pipe. */
double hl_source_progress(const hl_source *source);

void hl_source_close(hl_source *source); /* accepts NULL */

#endif
