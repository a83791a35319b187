/*
 * Takes stacks in a few nanoseconds a frame, without locks, allocation or frame pointers.
 * backtrace() takes microseconds, and libunwind opens descriptors in the program.
 */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_UNWIND_H
#define HL_TRACES_INTERPOSE_LIBRARY_UNWIND_H

#include "traces/events/event.h"
#include "traces/interpose/library/machine.h"

/*
 * A wrapper's frame record, from which its callers are found: the saved frame pointer, and then the
 * return address. Good until the wrapper returns.
 */
typedef const uintptr_t *hl_caller;
#define CALLER ((hl_caller)__builtin_frame_address(0))

/* Where the wrapper will return to. */
static inline uintptr_t hl_caller_site(hl_caller caller)
{
    return hl_plain_address(caller[1]);
}

/*
 * Stores up to `room` call sites, innermost first and without the library's own. Returns how many.
 */
uint32_t hl_unwind(hl_caller caller, uint64_t *frames, uint32_t room);

/* Whether the address is in this library's code. */
bool hl_unwind_is_own(uintptr_t address);

/* Notes the objects that are loaded already. Call it once, at the start. */
void hl_unwind_start(void);

/* Calls hl_emit_new_code if the object that holds the address is new. hl_unwind does so too. */
void hl_unwind_note_object(uintptr_t address);

/* After dlclose: forgets the objects that have gone, and the cached rules. */
void hl_unwind_forget_unloaded(void);

#endif
