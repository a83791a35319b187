/* The Unix socket at which the processes that a command observes connect to it. */
#ifndef HL_COMMON_SOCKET_H
#define HL_COMMON_SOCKET_H

#include <stdbool.h>
#include <stddef.h>

#include "common/error.h"

enum {
    HL_SOCKET_NAME_SIZE = 48
};

/* Listens under a new random name. The caller closes *listener if it is set, even on failure. */
hl_status hl_socket_listen(int *listener, char name[HL_SOCKET_NAME_SIZE], hl_error *err);

/*
 * Accepts one connection, which the caller closes. Never blocks. HL_END if the peer has gone again,
 * or is neither the same user's nor a descendant of this process.
 */
hl_status hl_socket_accept(int *connection, int listener, hl_error *err);

/* Sends the bytes with a copy of the descriptor `fd`. False if the peer has gone. */
bool hl_socket_send(int connection, const void *data, size_t size, int fd);

#endif
