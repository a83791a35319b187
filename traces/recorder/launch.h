/* Starts a program under the recorder that suits it: the Valgrind tool, or QEMU with our plug-in.
 */
#ifndef HL_TRACES_RECORDER_LAUNCH_H
#define HL_TRACES_RECORDER_LAUNCH_H

#include "common/supervisor.h"
#include "traces/recorder/recording.h"

/*
 * Starts the recorder as the supervisor's program, and gives its name for messages. Each process
 * under it will connect to the socket. Fails, with advice, for a program that neither can run.
 */
hl_status hl_launch(hl_supervisor *supervisor, const hl_record_request *request,
                    const char *socket_name, const char **recorder, hl_error *err);

/*
 * Replaces this process by `program` under its recorder, as one more process of a recording. QEMU's
 * plug-in has an exec followed this way. The recorder is looked for on `search_path`, since the
 * environment is the program's. A program that cannot be recorded runs as it is. Returns only on
 * failure.
 */
hl_status hl_launch_follow(const hl_record_request *request, const char *program,
                           const char *search_path, const char *socket_name, hl_error *err);

#endif
