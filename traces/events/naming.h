/* Names the files that a run writes, one for each process, so that MPI's ranks never share one. */
#ifndef HL_TRACES_EVENTS_NAMING_H
#define HL_TRACES_EVENTS_NAMING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HL_EVENTS_SUFFIX ".hle"
#define HL_TRACE_SUFFIX ".hlt"

/* Whether mpirun or srun started this hotloop, and others like it; if so, their run's number. */
bool hl_naming_find_job(uint64_t *run);

/* The length of the path without that suffix. */
size_t hl_naming_stem_length(const char *path, const char *suffix);

/*
 * NAME.hle, NAME.1.hle, ... As a rank, NAME.RANK.hle (for rank 0, NAME.hle), NAME.RANK.1.hle, ...
 * The caller frees it. NULL when memory runs out.
 */
char *hl_naming_path(const char *output, const char *suffix, size_t number);

#endif
