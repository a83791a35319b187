/* Scratch folders: each has a new name, is private to the user, and is removed with its files. */
#ifndef HL_COMMON_SCRATCH_H
#define HL_COMMON_SCRATCH_H

#include "common/path.h"

/*
 * Makes the folder parent/PREFIXxxxxxx, with six random characters, and writes its name to `path`.
 * If the system refuses, the message is `context`, a colon and the cause. After any failure `path`
 * is empty.
 */
hl_status hl_scratch_make_in(char path[PATH_MAX], const char *parent, const char *prefix,
                             const char *context, hl_error *err);

/* The same in $TMPDIR, or in /tmp if that is not an absolute name. `path` is absolute. */
hl_status hl_scratch_make(char path[PATH_MAX], hl_error *err);

/* Removes the folder and all that it holds, without following links. Accepts an empty name. */
void hl_scratch_remove(const char *path);

#endif
