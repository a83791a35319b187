/* Serves the viewer's page, and answers its questions, on the loopback address alone. */
#ifndef HL_SIM_VIEWER_SERVER_H
#define HL_SIM_VIEWER_SERVER_H

#include "sim/viewer/document.h"
#include "sim/viewer/viewer.h"

typedef struct hl_server hl_server;

/* Port 0 is any free one. Until the server stops, its own thread has the use of the viewer. */
hl_status hl_server_start(hl_server **out, hl_viewer *viewer, const hl_document *document,
                          uint16_t port, hl_error *err);

uint16_t hl_server_port(const hl_server *server);

/* Waits for an answer that is being worked out. Accepts NULL. */
void hl_server_stop(hl_server *server);

#endif
