/* How the facts that a database holds about a trace differ from what the viewer computes of it. */
#ifndef HL_SIM_VIEWER_STORED_FACTS_H
#define HL_SIM_VIEWER_STORED_FACTS_H

#include "sim/report/fields.h"
#include "sim/report/values.h"
#include "sim/viewer/input.h"

extern const hl_fields hl_stored_facts_fields;

/*
 * A new row for the facts about `subject`, or a new null if the database has none. `trace` is the
 * input at that path, or NULL: a file that only a database names is not opened.
 */
json_t *hl_json_stored_facts(hl_database *db, const char *subject, hl_viewer_input *trace);

#endif
