/*
 * The plug-in's end of protocol.h. Threads run at once, so each fills a buffer of its own, and
 * takes the lock only to move that into the ring. If the collector goes away, the program runs on.
 */
#ifndef HL_TRACES_RECORDER_QEMU_SENDER_H
#define HL_TRACES_RECORDER_QEMU_SENDER_H

#include <stdbool.h>
#include <stddef.h>

#include "traces/recorder/protocol.h"

/* Connects to the collector. The name must last as long as the process. */
bool hl_sender_open(const char *socket_name);

/* One lock guards all that the plug-in's threads share. All that follows needs it. */
void hl_sender_lock(void);
void hl_sender_unlock(void);

/* Whether the collector was still there when last heard from. */
bool hl_sender_is_connected(void);

/* Sends a message made of two parts, either of which may be empty. */
void hl_sender_send(hl_message_type type, const void *head, size_t head_size, const void *tail,
                    size_t tail_size);

void hl_sender_send_short(hl_message_type type, uint32_t thread, uint64_t pc, uint64_t value);

/* Defines the next edge, and returns its word. */
uint32_t hl_sender_define(hl_edge edge);

/* An empty buffer for a new thread. */
hl_thread_buffer *hl_sender_add_buffer(uint32_t thread);

/* Sends what is left in it, and gives it up. */
void hl_sender_remove_buffer(hl_thread_buffer *buffer);

/* Sends what is in it, and empties it. Only its own thread may call this. */
void hl_sender_empty(hl_thread_buffer *buffer);

/* Sends what all the threads have written so far, so that the next message comes after that. */
void hl_sender_catch_up(void);

/* Waits until the collector has read all that was sent. */
void hl_sender_flush(void);

/* Opens the child's connection before the fork, while the code that it inherits cannot change. */
void hl_sender_before_fork(void);

/* The child switches to that connection, and has no buffers. The parent closes its copy. */
void hl_sender_after_fork(bool in_child);

#endif
