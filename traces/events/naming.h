/* Names the files that a run writes, one for each process, so that MPI's ranks never share one. */
#ifndef HL_TRACES_EVENTS_NAMING_H
#define HL_TRACES_EVENTS_NAMING_H

#include "common/error.h"
#include "traces/format/members.h"

#define HL_EVENTS_SUFFIX ".hle"
#define HL_TRACE_SUFFIX ".hlt"

typedef HL_ARRAY(char *) hl_file_names;

/*
 * Whether mpirun or srun started this hotloop, and others like it. If so, sets the place's `run`,
 * `rank` and `ranks`.
 */
bool hl_naming_find_job(hl_run_place *place);

/* The length of the path without that suffix. */
size_t hl_naming_stem_length(const char *path, const char *suffix);

/*
 * NAME.hle, NAME.1.hle, ... As a rank, NAME.RANK.hle (for rank 0, NAME.hle), NAME.RANK.1.hle, ...
 * The caller frees it. NULL when memory runs out.
 */
char *hl_naming_path(const char *first, const char *suffix, hl_run_place place);

/*
 * The reverse: the name of the run's first file, from that of the file at this place. It is `path`
 * itself if that is not named so. The caller frees it. NULL when memory runs out.
 */
char *hl_naming_first(const char *path, const char *suffix, hl_run_place place);

/* Appends the paths of all NAME.1.hle, NAME.2.1.hle and the like that exist, in numerical order. */
hl_status hl_naming_list_numbered(hl_file_names *names, const char *first, const char *suffix,
                                  hl_error *err);

/* Frees the names, and leaves the list empty. */
void hl_file_names_free(hl_file_names *names);

#endif
