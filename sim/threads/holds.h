/* Follows who holds each lock while a process is replayed. False means that memory ran out. */
#ifndef HL_SIM_THREADS_HOLDS_H
#define HL_SIM_THREADS_HOLDS_H

#include "sim/threads/loader.h"

/* Takes the current event, an ACQUIRE. With HL_KEEP_LOCKS, it begins a hold and notes its nesting.
 */
bool hl_holds_acquire(hl_loader *loader);

/* Takes the current event, a RELEASE. It ends a hold, and may wake whoever waits for the lock. */
bool hl_holds_release(hl_loader *loader);

/* Ends all of a thread's holds at the current time. Call it when the process ends. */
void hl_holds_release_all(hl_loader *loader, uint32_t thread);

#endif
