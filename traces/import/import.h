/* Converts a trace in another format into a trace file. */
#ifndef HL_TRACES_IMPORT_IMPORT_H
#define HL_TRACES_IMPORT_IMPORT_H

#include "common/error.h"
#include "traces/import/request.h"

/*
 * Converts the whole input. On failure, an existing output file stays as it was, and the result
 * says how far the import got. The result owns no memory.
 */
hl_status hl_import(const hl_import_request *request, hl_import_result *result, hl_error *err);

#endif
