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

/* These bracket every stay in generated code. Nothing may be said in between. */
void hl_channel_lend(ThreadId id);
void hl_channel_take_back(ThreadId id);

void hl_channel_open(const HChar *socket_name);

/* Lets the collector see all words so far, and moves to a fresh buffer if this one is full. */
void hl_channel_publish(void);

/* Waits until the collector has read everything. */
void hl_channel_drain(void);

/* Sends a message made of two parts, either of which may be empty. */
void hl_channel_say(hl_message_type type, const void *head, SizeT head_size, const void *tail,
                    SizeT tail_size);

void hl_channel_say_news(hl_message_type type, UInt thread, Addr pc, UWord value);

/* The child's channel is opened before the fork, while the code that it inherits stands still. */
void hl_channel_before_fork(void);
void hl_channel_after_fork(Bool in_child);

#endif
