/* Finds a run's phases while a process is replayed. False means that memory ran out. */
#ifndef HL_SIM_THREADS_PHASES_H
#define HL_SIM_THREADS_PHASES_H

#include "sim/threads/loader.h"

/* Takes the current event, a REGION_BEGIN, and replaces its stack by the region's entry. */
bool hl_phases_begin_region(hl_loader *loader);

/* Takes the current event, a WORK_BEGIN: the thread's part of the region's first phase starts. */
bool hl_phases_begin_work(hl_loader *loader);

/* The current thread has begun this wait at a barrier. An implicit one gets its region's stack. */
bool hl_phases_reach_barrier(hl_loader *loader, hl_wait *wait);

/* The current thread has ended this wait at a barrier. The first to leave adds the phase. */
bool hl_phases_leave_barrier(hl_loader *loader, const hl_wait *wait);

/* Once the process has ended, adds a phase for each team that was made together and then joined. */
bool hl_phases_add_joins(hl_loader *loader);

#endif
