/*
 * The form of a chart. There can be many thousands of cells, spans and arrows, so each is an array
 * of numbers, not an object. A `key` indexes `keys`, and `pairs` are keys and amounts in turn.
 *
 *   cell   Each of `width` columns holds `all` of the row's time, and of that, the pairs' amounts.
 *   span   A branch with the instructions that led up to it, a wait, or the time between waits. It
 *          belongs to its key, but for the pairs' amounts. `site` indexes `sites`.
 *   arrow  Goes from one row to another. `what` is the object handed over, or a message's bytes.
 */
#include "sim/viewer/timeline/chart.h"

#include "sim/report/field_table.h"

#define CELL "[column: number, width: number, row: number, all: number, ...pairs: number[]]"
#define SPAN                                                                                       \
    "[end: number, length: number, row: number, key: number, site: number, ...pairs: number[]]"
#define ARROW                                                                                      \
    "[start: number, end: number, from: number, to: number, key: number, what: string | number]"

// clang-format off
#define GRID(F) \
    F(from,    COUNT, JSON, grid.from) \
    F(step,    COUNT, JSON, grid.step) \
    F(columns, COUNT, JSON, grid.columns)
HL_FIELDS(hl_time_grid_fields, GRID, .name = "TimeGrid");

#define CHART(F) \
    F(grid,        GROUP(hl_time_grid_fields), JSON, hl_json_add_time_grid(object, chart->grid)) \
    F(keys,        LIST(hl_legend_key_fields), JSON, chart->keys) \
    F(shares,      OBJECT(hl_shares_fields), JSON, chart->shares) \
    F(cells,       ANY(CELL "[]"), JSON, ONLY_IF(chart->cells, chart->cells)) \
    F(spans,       ANY(SPAN "[]"), JSON, ONLY_IF(chart->spans, chart->spans)) \
    F(sites,       ANY("(BranchSite | WaitSite)[]"), JSON, ONLY_IF(chart->sites, chart->sites)) \
    F(arrows,      ANY(ARROW "[]"), JSON, ONLY_IF(chart->arrows, chart->arrows)) \
    F(arrow_count, COUNT, JSON, ONLY_IF(chart->arrows, chart->arrow_count))
static HL_FIELDS(chart_fields, CHART, .name = "Chart");
// clang-format on

void hl_json_add_time_grid(json_t *object, hl_time_grid grid)
{
    HL_SET_FIELDS(object, GRID);
}

json_t *hl_json_chart(const hl_chart *chart)
{
    json_t *object = json_object();
    HL_SET_FIELDS(object, CHART);
    return object;
}
