/*
 * The tool's end of protocol.h. If the collector goes away the channel discards what it is given,
 * and the program runs on.
 */
#ifndef HL_TRACES_RECORDER_TOOL_CHANNEL_H
#define HL_TRACES_RECORDER_TOOL_CHANNEL_H

#include "traces/recorder/protocol.h"
#include "traces/recorder/tool/core.h"

/*
 * Generated code stores words at the cursor and advances it. Once that reaches the limit there is
 * room for HL_CHANNEL_SLACK more words, within which it must yield to the scheduler. It keeps the
 * two among the thread's shadow registers, which it can reach in one instruction.
 */
enum {
    HL_CHANNEL_SLACK = 8192,
    HL_CHANNEL_CURSOR_AT = 16, /* offsets in the first shadow */
    HL_CHANNEL_LIMIT_AT = 24,
};

/* Before generated code runs: puts the cursor and the limit in the thread's shadow registers. */
void hl_channel_store_cursor(ThreadId id);

/* After it has run: reads the cursor back, and publishes. Send no message in between. */
void hl_channel_load_cursor(ThreadId id);

/* Connects to the collector. The name must last as long as the process. */
void hl_channel_open(const HChar *socket_name);

/* Lets the collector see all words so far, and moves to a fresh buffer if this one is full. */
void hl_channel_publish(void);

/* Waits until the collector has read everything. */
void hl_channel_flush(void);

/* Sends a message made of two parts, either of which may be empty. */
void hl_channel_send(hl_message_type type, const void *head, SizeT head_size, const void *tail,
                     SizeT tail_size);

/* Sends an hl_short_message, and lets the collector see it at once. */
void hl_channel_send_short(hl_message_type type, UInt thread, Addr pc, UWord value);

/* Opens the child's channel before the fork, while the code that it inherits cannot change. */
void hl_channel_before_fork(void);

/* The child switches to that channel; the parent closes its copy, also if the fork failed. */
void hl_channel_after_fork(Bool in_child);

#endif
