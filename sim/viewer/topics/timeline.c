/*
 * The topics "outline" (a run's clock, length and rows) and "timeline" (a picture of a range of a
 * trace). One pass sums the whole trace into bins. A picture that needs finer columns covers so
 * little of the trace that it is quick to read that part again.
 */
#include <stdlib.h>
#include <string.h>

#include "sim/viewer/timeline/chart.h"
#include "sim/viewer/timeline/request.h"
#include "sim/viewer/topics.h"

enum {
    BINS = 32 * HL_PICTURE_COLUMNS, /* so no picture reads more than a 32nd of the trace */
    AMOUNTS = 4 << 20,              /* 64 MB */
    CLOSE_UP = 1 << 14,             /* instructions that are shown as single branches */
};

static void free_index(void *bins)
{
    hl_bins_free(bins);
    free(bins);
}

static hl_status make_index(void **out, hl_viewer_input *input, hl_error *err)
{
    if (!(*out = malloc(sizeof(hl_bins))))
        return hl_fail_memory(err);
    hl_ruler ruler = hl_ruler_over(0, hl_reader_length(input->reader).insns, BINS);
    hl_status status = hl_bins_fill(*out, input->path, ruler, AMOUNTS, err);
    if (status != HL_OK)
        free_index(*out);
    return status;
}

static hl_status index_of(hl_viewer_input *input, const hl_bins **bins, hl_error *err)
{
    static const hl_derivation index = {make_index, free_index};
    void *made;
    HL_TRY(hl_viewer_input_derive(input, &index, &made, err));
    *bins = made;
    return HL_OK;
}

static hl_status outline_trace(hl_viewer_input *input, json_t **out, hl_error *err)
{
    const hl_bins *bins;
    HL_TRY(index_of(input, &bins, err));
    HL_ARRAY(bool) ran = {0};
    for (size_t i = 0; i < bins->amounts.count; i++) {
        uint32_t thread = bins->amounts.items[i].thread;
        if (!hl_array_extend(&ran, (size_t)thread + 1)) {
            free(ran.items);
            return hl_fail_memory(err);
        }
        ran.items[thread] = true;
    }
    json_t *rows = json_array();
    for (size_t thread = 0; thread < ran.count; thread++)
        if (ran.items[thread])
            json_array_append_new(rows, json_pack("{so so}", "id", hl_json_count(thread), "label",
                                                  json_sprintf("thread %zu", thread)));
    free(ran.items);
    *out = json_pack("{ss so so}", "clock", "instructions", "length",
                     hl_json_count(hl_reader_length(input->reader).insns), "rows", rows);
    return HL_OK;
}

static hl_status answer_outline(const hl_question *question, json_t **out, hl_error *err)
{
    return outline_trace(question->input, out, err);
}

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
    hl_status status = hl_bins_fill(&bins, trace, ruler, AMOUNTS / 4, err);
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
    const char *colour = hl_question_text(question, "colour");
    hl_chart_style style = {request.focus, colour && strcmp(colour, "path") == 0, input->symbols};
    if (request.to - request.from <= CLOSE_UP)
        return chart_close_up(input->path, &request, &style, out, err);
    const hl_bins *bins;
    HL_TRY(index_of(input, &bins, err));
    hl_ruler ruler = hl_ruler_over(request.from, request.to, HL_PICTURE_COLUMNS);
    return ruler.step < bins->ruler.step ? chart_afresh(input->path, ruler, &style, out, err)
                                         : hl_chart_bins(bins, ruler, &style, out, err);
}

static hl_status embed(hl_embedding *embedding, hl_viewer_input *input, hl_error *err)
{
    static const char *const colours[] = {"loop", "path", NULL};
    return hl_embed_pictures(embedding, hl_reader_length(input->reader).insns, colours, err);
}

const hl_topic hl_outline_topic = {
    .name = "outline", .kinds = HL_INPUT_TRACE, .answer = answer_outline};

const hl_topic hl_timeline_topic = {
    .name = "timeline", .kinds = HL_INPUT_TRACE, .answer = answer, .embed = embed, .weight = 8};
