/* Reads a run of a parallel program into memory. */
#ifndef HL_SIM_THREADS_LOAD_H
#define HL_SIM_THREADS_LOAD_H

#include "sim/threads/run.h"

/*
 * Reads event files or traces made with --sync, and the other files of their run that lie beside
 * them. The paths end in NULL, and `keep` is a set of HL_KEEP_ flags. `binaries` is as for
 * hl_symbols_offer. The caller frees the run. On failure *out is NULL.
 */
hl_status hl_thread_run_load(hl_thread_run **out, const char *const *paths, hl_binaries *binaries,
                             unsigned keep, hl_error *err);

/* Frees the run and every name that came from it. Accepts NULL. */
void hl_thread_run_free(hl_thread_run *run);

#endif
