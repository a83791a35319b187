/*
 * Under qemu-user, QEMU's file descriptors are the program's, which may count, close or replace any
 * of them. So the socket to the collector belongs to a thread with a table of descriptors of its
 * own, and whatever needs a descriptor runs there. One caller at a time.
 */
#ifndef HL_TRACES_RECORDER_QEMU_SOCKET_THREAD_H
#define HL_TRACES_RECORDER_QEMU_SOCKET_THREAD_H

#include <stdbool.h>

/* Starts the thread, afresh in a forked child. Takes the socket, which may be -1. */
bool hl_socket_thread_start(int socket);

/* Has it tell the collector that one more buffer is full. Does not wait. */
void hl_socket_thread_notify(void);

/* Has it run a job, after any notices, and waits for that. */
void hl_socket_thread_run(void (*job)(int socket, void *data), void *data);

#endif
