/* Writes the rows of a results database. Each of these belongs in a transaction. */
#ifndef HL_SIM_STUDY_DATABASE_STORE_H
#define HL_SIM_STUDY_DATABASE_STORE_H

#include "sim/engine/engine.h"
#include "sim/engine/outcome.h"
#include "sim/study/setup.h"
#include "sim/study/sql.h"

/* These three find a row, or else add it, and give its id. */

/* A trace is known by its hash. One that is already there gets this path, which is absolute. */
hl_status hl_store_trace(hl_database *db, int64_t *id, const char *hash, const char *path,
                         hl_error *err);

/* A setup is known by the text of hl_setup_format. */
hl_status hl_store_setup(hl_database *db, int64_t *id, const hl_setup *setup, hl_error *err);

/*
 * A design is known by its configuration, its engine with that engine's hash, and the version. The
 * path and the hash are those of hl_engine_set_loaded.
 */
hl_status hl_store_design(hl_database *db, int64_t *id, const hl_point *design,
                          const char *engine_path, const char *engine_hash, hl_error *err);

/* These two leave a point as it is if another command has done it meanwhile. */

/*
 * Marks the point as done, with its scores and intervals, or as failed if the outcome says so.
 * `complete` says whether the trace was whole.
 */
hl_status hl_store_outcome(hl_database *db, int64_t point, const hl_outcome *outcome, bool complete,
                           hl_error *err);

/* Marks the point as failed, so that the next sweep tries it again. */
hl_status hl_store_failure(hl_database *db, int64_t point, const char *reason, hl_error *err);

#endif
