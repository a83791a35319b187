/* The Pareto fronts of a database's designs, for every pair of axes that the Results view offers.
 */
#ifndef HL_SIM_VIEWER_FRONTS_H
#define HL_SIM_VIEWER_FRONTS_H

#include <jansson.h>

#include "sim/report/fields.h"
#include "sim/study/database.h"

/* One cost and one score, with each design's rivals (see rivals.h). */
extern const hl_fields hl_front_fields;

/* Appends to `names` the columns of `means` that can tell one design from another. */
hl_status hl_design_parameters(json_t *names, hl_database *db, hl_error *err);

/* Appends to `fronts` a row for each pair of axes. `designs` is `means`, as in encoded_rows.h. */
hl_status hl_fronts_find(json_t *fronts, const json_t *designs, hl_database *db, hl_error *err);

#endif
