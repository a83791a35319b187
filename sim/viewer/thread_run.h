/* The run of threads that an input holds, loaded once for all topics. */
#ifndef HL_SIM_VIEWER_THREAD_RUN_H
#define HL_SIM_VIEWER_THREAD_RUN_H

#include "sim/threads/run.h"
#include "sim/viewer/input.h"

/* It lives as long as the input. NULL for a database, and for a trace made without --sync. */
hl_status hl_viewer_thread_run(hl_viewer_input *input, hl_thread_run **run, hl_error *err);

#endif
