/* The chain of work and waits that set the length of a run. */
#ifndef HL_SIM_THREADS_CRITICAL_PATH_H
#define HL_SIM_THREADS_CRITICAL_PATH_H

#include "sim/threads/run.h"

/* Fills the run's `critical_path`. False when memory runs out. */
bool hl_critical_path_find(hl_thread_run *run);

#endif
