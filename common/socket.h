/* Where the processes that a command observes call it. */
#ifndef HL_COMMON_SOCKET_H
#define HL_COMMON_SOCKET_H

#include <stdbool.h>
#include <stddef.h>

#include "common/error.h"

enum {
    HL_SOCKET_NAME_SIZE = 48
};

/* Listens under a fresh name. */
hl_status hl_socket_listen(int *listener, char name[HL_SOCKET_NAME_SIZE], hl_error *err);

/* HL_END if the caller has gone again, or belongs to another user. */
hl_status hl_socket_accept(int *line, int listener, hl_error *err);

/* Sends bytes and a descriptor. False if the caller has gone. */
bool hl_socket_send(int line, const void *data, size_t size, int fd);

#endif
