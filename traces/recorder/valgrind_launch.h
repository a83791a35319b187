/* Builds the command that runs one of this machine's own programs under the Valgrind tool. */
#ifndef HL_TRACES_RECORDER_VALGRIND_LAUNCH_H
#define HL_TRACES_RECORDER_VALGRIND_LAUNCH_H

#include "traces/recorder/command_line.h"
#include "traces/recorder/recording.h"

/*
 * For the request's command, whose file is `program`. `sync_library` is to be preloaded, or NULL.
 * Fails, with advice, for a program that Valgrind cannot run.
 */
hl_status hl_valgrind_command(hl_command_line *line, const hl_record_request *request,
                              const char *program, const char *socket_name,
                              const char *sync_library, hl_error *err);

#endif
