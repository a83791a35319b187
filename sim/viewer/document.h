/* The one HTML document that is the viewer's page, whether it is served or saved as a report. */
#ifndef HL_SIM_VIEWER_DOCUMENT_H
#define HL_SIM_VIEWER_DOCUMENT_H

#include "common/error.h"

/* What `make viewer` made. */
typedef struct hl_document {
    char *script, *style;
    char *policy; /* a Content-Security-Policy that allows those two, and no source of data */
} hl_document;

/* Reads the page's bundled script and style. Free the document even if this fails. */
hl_status hl_document_load(hl_document *document, hl_error *err);

/*
 * The page as HTML, which the caller frees; NULL when memory runs out. `report` is NULL for a
 * server's page, or else a report's answers, as JSON without a '<'.
 */
char *hl_document_html(const hl_document *document, const char *report);

/* Frees what it holds, and leaves it zeroed. */
void hl_document_free(hl_document *document);

#endif
