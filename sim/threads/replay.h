/* Adds one process's events to a run. */
#ifndef HL_SIM_THREADS_REPLAY_H
#define HL_SIM_THREADS_REPLAY_H

#include "sim/threads/loader.h"

/*
 * Reads the process's events to their end, and adds its threads, waits, holds, phases and deadlocks
 * to the loader's run. Call it once for each process, in order. MPI's calls are left in the
 * loader's `matching`.
 */
hl_status hl_replay_process(hl_loader *loader, uint32_t process, hl_error *err);

#endif
