/* How an explanation is described. docs/commands/explain.md defines every key. */
#ifndef HL_SIM_REPORT_EXPLANATION_H
#define HL_SIM_REPORT_EXPLANATION_H

#include "sim/paths/explanation.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"
#include "traces/symbols/symbols.h"

extern const hl_fields hl_loss_fields, hl_explained_path_fields, hl_change_fields,
    hl_explanation_fields;

/* A new row for the true path of this rank, from 0. Its `cause` is null if it lost nothing. */
json_t *hl_json_explained_path(const hl_explanation *e, size_t rank, hl_symbols *symbols);

/* A new object that lists the `top` paths that lost most, or all for 0. */
json_t *hl_json_explanation(const hl_explanation *e, const hl_config *config, uint64_t top,
                            hl_symbols *symbols);

#endif
