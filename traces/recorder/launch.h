/* Starts a program under the Valgrind tool. */
#ifndef HL_TRACES_RECORDER_LAUNCH_H
#define HL_TRACES_RECORDER_LAUNCH_H

#include <signal.h>

#include "traces/recorder/record.h"

/* The signal state that the program is to inherit. */
typedef struct hl_inheritance {
    sigset_t mask;
    struct sigaction on_child;
} hl_inheritance;

hl_status hl_launch(const hl_record_request *request, const char *socket_name, int library,
                    const hl_inheritance *inheritance, pid_t *pid, hl_error *err);

/* For --sync. Keep it open until the last process has ended. */
hl_status hl_launch_open_library(int *library, hl_error *err);

#endif
