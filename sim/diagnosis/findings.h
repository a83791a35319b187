/* Runs rules on a database of facts. Errors name the rule's file. */
#ifndef HL_SIM_DIAGNOSIS_FINDINGS_H
#define HL_SIM_DIAGNOSIS_FINDINGS_H

#include <jansson.h>

#include "sim/diagnosis/rule.h"
#include "sim/report/fields.h"
#include "sim/study/database.h"

extern const hl_fields hl_finding_fields;

/* Checks a rule's query and messages against the database's tables, without running the query. */
hl_status hl_rule_check(const hl_rule *rule, hl_database *db, hl_error *err);

/*
 * Runs the rule's query, and appends a finding to the array for each row that reaches the
 * threshold. `subject` is the file that they are about; if NULL, it is the row's `subject`, or else
 * `input`.
 */
hl_status hl_rule_run(const hl_rule *rule, hl_database *db, const char *input, const char *subject,
                      json_t *findings, hl_error *err);

/* Sorts the array: errors first, then by share, with those that have none last. Ties keep their
 * order. */
hl_status hl_findings_rank(json_t *findings, hl_error *err);

#endif
