/* Starts a program under the Valgrind tool. */
#ifndef HL_TRACES_RECORDER_LAUNCH_H
#define HL_TRACES_RECORDER_LAUNCH_H

#include "common/guardian.h"
#include "traces/recorder/record.h"

hl_status hl_launch(const hl_record_request *request, const char *socket_name, int library,
                    const hl_inheritance *inheritance, pid_t *pid, hl_error *err);

/* For --sync. Keep it open until the last process has ended. */
hl_status hl_launch_open_library(int *library, hl_error *err);

#endif
