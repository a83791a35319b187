/*
 * The topic "timeline": a picture of a range of a trace. Most are summed from the overview's bins.
 * One that needs finer columns covers so little of the trace that it is quick to read that again.
 */
#include <string.h>

#include "sim/viewer/timeline/chart.h"
#include "sim/viewer/timeline/overview.h"
#include "sim/viewer/timeline/request.h"
#include "sim/viewer/topics.h"

enum {
    AMOUNTS = 1 << 20,
    CLOSE_UP = 1 << 14, /* instructions that are shown as single branches */
};

static hl_status chart_close_up(const char *trace, const hl_request *request,
                                const hl_chart_style *style, json_t **out, hl_error *err)
{
    hl_closeup closeup;
    hl_status status = hl_closeup_take(&closeup, trace, request->from, request->to, err);
    if (status == HL_OK)
        status = hl_chart_closeup(&closeup, style, out, err);
    if (status == HL_OK)
        json_object_update_new(
            *out, hl_chart_start((hl_ruler){request->from, 1, request->to - request->from}));
    hl_closeup_free(&closeup);
    return status;
}

static hl_status chart_afresh(const char *trace, hl_ruler ruler, const hl_chart_style *style,
                              json_t **out, hl_error *err)
{
    hl_bins bins;
    hl_status status = hl_bins_fill(&bins, trace, ruler, AMOUNTS, err);
    if (status == HL_OK)
        status = hl_chart_bins(&bins, ruler, style, out, err);
    hl_bins_free(&bins);
    return status;
}

static hl_status answer(const hl_question *question, json_t **out, hl_error *err)
{
    hl_viewer_input *input = question->input;
    hl_request request;
    HL_TRY(hl_request_read_trace(&request, question, err));
    const hl_overview *overview;
    HL_TRY(hl_overview_of(input, &overview, err));
    const char *colour = hl_question_text(question, "colour");
    hl_chart_style style = {request.focus, colour && strcmp(colour, "path") == 0, &overview->namer};
    if (request.to - request.from <= CLOSE_UP)
        return chart_close_up(input->path, &request, &style, out, err);
    const hl_bins *bins = &overview->bins;
    hl_ruler ruler = hl_ruler_over(request.from, request.to, HL_PICTURE_COLUMNS);
    return ruler.step < bins->ruler.step ? chart_afresh(input->path, ruler, &style, out, err)
                                         : hl_chart_bins(bins, ruler, &style, out, err);
}

static hl_status embed(hl_embedding *embedding, hl_viewer_input *input, hl_error *err)
{
    static const char *const colours[] = {"loop", "path", NULL};
    return hl_embed_pictures(embedding, hl_reader_length(input->reader).insns, colours, err);
}

const hl_topic hl_timeline_topic = {
    .name = "timeline", .kinds = HL_INPUT_TRACE, .answer = answer, .embed = embed, .weight = 8};
