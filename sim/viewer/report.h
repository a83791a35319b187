/* A report: the viewer's page in one file, with the answers that it will need. */
#ifndef HL_SIM_VIEWER_REPORT_H
#define HL_SIM_VIEWER_REPORT_H

#include <stdio.h>

#include "sim/viewer/document.h"
#include "sim/viewer/viewer.h"

enum {
    HL_REPORT_LIMIT = 10 * 1000 * 1000 /* bytes */
};

/*
 * Writes fewer than `limit` bytes. Appends to `notes` an object for each place where detail was
 * left out: `topic`, `input` (a number, or null) and `text`.
 */
hl_status hl_report_write(hl_viewer *viewer, const hl_document *document, size_t limit,
                          FILE *stream, json_t *notes, hl_error *err);

#endif
