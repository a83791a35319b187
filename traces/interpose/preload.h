/* Starts a program with the library preloaded. */
#ifndef HL_TRACES_INTERPOSE_PRELOAD_H
#define HL_TRACES_INTERPOSE_PRELOAD_H

#include "common/supervisor.h"

/*
 * Starts `command` as the supervisor's program. Each process that loads the library will connect to
 * the socket. *has_mpi says whether this build of the library wraps MPI.
 */
hl_status hl_preload_start(hl_supervisor *supervisor, const char *const *command,
                           const char *socket_name, bool *has_mpi, hl_error *err);

#endif
