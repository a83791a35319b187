/* Starts a program with the library preloaded. */
#ifndef HL_TRACES_INTERPOSE_PRELOAD_H
#define HL_TRACES_INTERPOSE_PRELOAD_H

#include "common/error.h"
#include "common/guardian.h"

#define HL_THREADS_LIBRARY "interpose/threads.so"
#define HL_THREADS_MPI_LIBRARY "interpose/threads-mpi.so"

typedef struct hl_preload {
    pid_t program;
    bool has_mpi;
    int library; /* a descriptor to close once the last process has started, or -1 */
} hl_preload;

hl_status hl_preload_start(hl_preload *preload, const char *const *command, const char *socket_name,
                           const hl_inheritance *inheritance, hl_error *err);

#endif
