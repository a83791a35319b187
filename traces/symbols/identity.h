/* Tells one build of a file from another. */
#ifndef HL_TRACES_SYMBOLS_IDENTITY_H
#define HL_TRACES_SYMBOLS_IDENTITY_H

#include "traces/format/modules.h"

/* Opens a regular file for reading, and never blocks on anything else. -1 on failure. */
int hl_identity_open(const char *path);

/* The file's build id, or else a hash of it, or else HL_ID_NONE. */
hl_file_id hl_identity_of(int fd);

#endif
