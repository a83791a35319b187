/* The kinds of file that `view`, `diagnose` and `export` take in any mix. */
#ifndef HL_COMMON_INPUT_KIND_H
#define HL_COMMON_INPUT_KIND_H

#include "common/error.h"

/* These are bits, so that a set of kinds fits in one number. */
typedef enum hl_input_kind {
    HL_INPUT_OTHER = 0,
    HL_INPUT_TRACE = 1,
    HL_INPUT_EVENTS = 2,
    HL_INPUT_DATABASE = 4,
    HL_INPUT_DUMP = 8, /* a log with a table dump; its first bytes do not tell it */
} hl_input_kind;

/* Fails, naming the file, unless it is a regular file that starts as one of the first three does.
 */
hl_status hl_input_kind_of(const char *path, hl_input_kind *kind, hl_error *err);

#endif
