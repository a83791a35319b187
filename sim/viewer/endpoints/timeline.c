/*
 * The endpoint "timeline": a chart of a range of a trace. Most are summed from the overview's bins.
 * One that needs finer columns covers so little of the trace that it is quick to read that again.
 */
#include <string.h>

#include "common/search.h"
#include "sim/viewer/endpoint.h"
#include "sim/viewer/timeline/chart.h"
#include "sim/viewer/timeline/overview.h"
#include "sim/viewer/timeline/scope.h"

enum {
    AMOUNTS = 1 << 20,
    MOST_LISTED = 1 << 14, /* instructions that are shown as single branches */
};

static hl_status chart_branches(const char *trace, const hl_scope *scope,
                                const hl_chart_style *style, json_t **out, hl_error *err)
{
    hl_branch_list listed;
    hl_status status = hl_branch_list_read(&listed, trace, scope->from, scope->to, err);
    hl_time_grid grid = {scope->from, 1, scope->to - scope->from};
    if (status == HL_OK)
        status = hl_chart_branches(&listed, grid, style, out, err);
    hl_branch_list_free(&listed);
    return status;
}

/* Leaves *out NULL, and lowers *columns, if so many threads take turns that fewer must do. */
static hl_status chart_bins(const hl_bins *bins, hl_time_grid grid, const hl_chart_style *style,
                            size_t *columns, json_t **out, hl_error *err)
{
    size_t cells = 0;
    if (!style->filter.thread && !hl_chart_count_cells(bins, grid, &cells))
        return hl_fail_memory(err);
    if (cells <= HL_CHART_CELLS || *columns == HL_FEWEST_COLUMNS)
        return hl_chart_bins(bins, grid, style, out, err);
    *columns = hl_most(HL_FEWEST_COLUMNS, grid.columns * HL_CHART_CELLS / cells);
    return HL_OK;
}

static hl_status chart_columns(const char *trace, const hl_bins *overview,
                               const hl_chart_style *style, json_t **out, hl_error *err)
{
    hl_status status = HL_OK;
    for (size_t columns = HL_CHART_COLUMNS; status == HL_OK && !*out;) {
        hl_time_grid grid = hl_time_grid_over(style->from, style->to, columns);
        bool is_finer = grid.step < overview->grid.step;
        hl_bins own = {0};
        if (is_finer)
            status = hl_bins_fill(&own, trace, grid, AMOUNTS, err);
        if (status == HL_OK)
            status = chart_bins(is_finer ? &own : overview, grid, style, &columns, out, err);
        hl_bins_free(&own);
    }
    return status;
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    hl_viewer_input *input = request->input;
    hl_scope scope;
    HL_TRY(hl_scope_read_trace(&scope, request, err));
    const hl_overview *overview;
    HL_TRY(hl_overview_of(input, &overview, err));
    const char *colour = hl_api_request_text(request, "colour");
    hl_chart_style style = {scope.filter, colour && strcmp(colour, "path") == 0, &overview->namer,
                            scope.from, scope.to};
    if (scope.to - scope.from <= MOST_LISTED)
        return chart_branches(input->path, &scope, &style, out, err);
    return chart_columns(input->path, &overview->bins, &style, out, err);
}

static hl_status embed(hl_report_part *part, hl_viewer_input *input, hl_error *err)
{
    static const char *const colours[] = {"loop", "path", NULL};
    return hl_embed_charts(part, hl_reader_length(input->reader).insns, colours, err);
}

const hl_endpoint hl_timeline_endpoint = {
    .name = "timeline",
    .kinds = HL_INPUT_TRACE,
    .answer = answer,
    .embed = embed,
    .weight = 8,
    .is_concurrent = true,
};
