/* Starts a program under the Valgrind tool. */
#ifndef HL_TRACES_RECORDER_LAUNCH_H
#define HL_TRACES_RECORDER_LAUNCH_H

#include "common/supervisor.h"
#include "traces/recorder/recording.h"

/*
 * Starts Valgrind as the supervisor's program. Each process under it will connect to the socket.
 * Fails, with advice, for a program that Valgrind cannot run.
 */
hl_status hl_launch(hl_supervisor *supervisor, const hl_record_request *request,
                    const char *socket_name, hl_error *err);

#endif
