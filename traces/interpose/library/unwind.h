/*
 * Takes stacks in a few nanoseconds a frame, without locks, allocation or frame pointers.
 * backtrace() takes microseconds, and libunwind opens descriptors in the program.
 */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_UNWIND_H
#define HL_TRACES_INTERPOSE_LIBRARY_UNWIND_H

#include "traces/events/event.h"

/* A wrapper's frame, from which its callers are found. Good until the wrapper returns. */
typedef const uintptr_t *hl_caller;
#define CALLER ((hl_caller)__builtin_frame_address(0))

/* Leaves out the library's own frames. Returns how many were stored. */
uint32_t hl_unwind(hl_caller caller, uint64_t *frames, uint32_t room);

bool hl_unwind_is_own(uintptr_t address);

/* These keep track of the loaded objects, and call hl_emit_new_code for each new one. */
void hl_unwind_start(void);
void hl_unwind_meet(uintptr_t address);
void hl_unwind_forget_unloaded(void);

#endif
