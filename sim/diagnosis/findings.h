/* Puts rules to a database of facts. Errors name the rule's file. */
#ifndef HL_SIM_DIAGNOSIS_FINDINGS_H
#define HL_SIM_DIAGNOSIS_FINDINGS_H

#include <jansson.h>

#include "sim/diagnosis/rule.h"
#include "sim/study/database.h"

/* Finds the faults of a rule's query and messages, without running it. */
hl_status hl_rule_check(const hl_rule *rule, hl_database *db, hl_error *err);

/*
 * Appends a finding, as diagnose.h has it, for each row that reaches the threshold. `subject` is
 * the file that they are about; if NULL, that which a row names, or else the input.
 */
hl_status hl_rule_ask(const hl_rule *rule, hl_database *db, const char *input, const char *subject,
                      json_t *findings, hl_error *err);

/* Errors first, then by share, with those that have none last. Equals keep their order. */
hl_status hl_findings_rank(json_t *findings, hl_error *err);

#endif
