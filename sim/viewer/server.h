/* Serves the viewer's page, and answers its requests, on the loopback address alone. */
#ifndef HL_SIM_VIEWER_SERVER_H
#define HL_SIM_VIEWER_SERVER_H

#include "sim/viewer/document.h"
#include "sim/viewer/viewer.h"

typedef struct hl_server hl_server;

/*
 * Starts serving on a thread of its own, which has sole use of the viewer until the server stops.
 * Port 0 is any free one. On failure *out is NULL.
 */
hl_status hl_server_start(hl_server **out, hl_viewer *viewer, const hl_document *document,
                          uint16_t port, hl_error *err);

/*
 * The page's address, with `link` after a '#' unless that is empty. It holds the secret without
 * which the server answers nothing. The caller frees it; NULL when memory runs out.
 */
char *hl_server_address(const hl_server *server, const char *link);

/* Waits for any answer that is being computed, and frees the server. Accepts NULL. */
void hl_server_stop(hl_server *server);

#endif
