/* Tells the collector which thread runs, and how signals move it. */
#ifndef HL_TRACES_RECORDER_TOOL_THREADS_H
#define HL_TRACES_RECORDER_TOOL_THREADS_H

#include "traces/recorder/tool/core.h"

/*
 * Registers for Valgrind's events on threads. The hook is called once a new thread has its number.
 */
void hl_threads_track(void (*created_hook)(ThreadId parent, ThreadId child));

/* In a forked child the one thread left becomes thread 1. */
void hl_threads_restart(ThreadId survivor);

/* A live thread's number in the trace: from 1, in order of creation. */
UInt hl_threads_number(ThreadId id);

#endif
