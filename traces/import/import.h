/* Converts a trace in another format into a trace file. */
#ifndef HL_TRACES_IMPORT_IMPORT_H
#define HL_TRACES_IMPORT_IMPORT_H

#include "common/error.h"
#include "traces/format/batch.h"

typedef struct hl_import_request {
    const char *input; /* "-" is standard input */
    const char *output;
    const char *format; /* NULL to detect it */

    void (*on_progress)(void *context, double fraction); /* may be NULL */
    void *context;
} hl_import_request;

typedef struct hl_import_result {
    const char *format;
    hl_position length;
} hl_import_result;

hl_status hl_import(const hl_import_request *request, hl_import_result *result, hl_error *err);

#endif
