/* A report: the viewer's page in one file, with the answers that it will need. */
#ifndef HL_SIM_VIEWER_REPORT_H
#define HL_SIM_VIEWER_REPORT_H

#include <stdio.h>

#include "sim/viewer/document.h"
#include "sim/viewer/viewer.h"

enum {
    HL_REPORT_LIMIT = 10 * 1000 * 1000 /* bytes */
};

typedef struct hl_report_options {
    size_t limit;                                         /* it takes fewer bytes than this */
    void (*progress)(const char *endpoint, size_t input); /* on any thread, but one at a time */
    void (*warn)(const char *endpoint, const char *why);  /* it failed; the page says so too */
} hl_report_options;

/*
 * Asks every endpoint, and writes the page with their answers to `stream`, which the caller checks
 * for errors. Sets *bounded if detail was left out; the page says where.
 */
hl_status hl_report_write(hl_viewer *viewer, const hl_document *document,
                          const hl_report_options *options, FILE *stream, bool *bounded,
                          hl_error *err);

#endif
