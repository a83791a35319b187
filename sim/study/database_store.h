/* Writes the rows of a results database. Each of these belongs in a transaction. */
#ifndef HL_SIM_STUDY_DATABASE_STORE_H
#define HL_SIM_STUDY_DATABASE_STORE_H

#include "sim/engine/engine.h"
#include "sim/engine/outcome.h"
#include "sim/study/setup.h"
#include "sim/study/sql.h"

/* These three find a row, or else add it. */

/* A trace that is known by its hash moves to this path, which is absolute. */
hl_status hl_store_trace(hl_database *db, int64_t *id, const char *hash, const char *path,
                         hl_error *err);

hl_status hl_store_setup(hl_database *db, int64_t *id, const hl_setup *setup, hl_error *err);

/* `engine_path` is NULL for a built-in engine. */
hl_status hl_store_design(hl_database *db, int64_t *id, const hl_point *design,
                          const char *engine_path, hl_error *err);

/* These two leave a point as it is if another command has done it meanwhile. */

hl_status hl_store_outcome(hl_database *db, int64_t point, const hl_outcome *outcome, bool complete,
                           hl_error *err);

hl_status hl_store_failure(hl_database *db, int64_t point, const char *reason, hl_error *err);

#endif
