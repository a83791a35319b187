/*
 * Shares a report's bytes among its parts, one for each endpoint and input. Parts are filled from
 * the lightest, each with its weight's share of what is left. With 900 bytes and weights 1, 2 and
 * 6, the first may use 100; if it uses 20, the second may use 2/8 of 880.
 *
 * So which answers a part wants depends on the sizes of all before it. To compute them side by side
 * all the same, the filling is rehearsed. A rehearsal notes the answers that are missing and
 * guesses their sizes, and a round computes them. As a rule, the first round is about the whole
 * run, the second is about its ranges, and the third rehearsal finds nothing missing.
 */
#include "sim/viewer/report.h"

#include <stdlib.h>
#include <string.h>

#include "sim/viewer/endpoints.h"
#include "sim/viewer/report_round.h"

typedef struct report {
    hl_viewer *viewer;
    const hl_report_options *options;
    json_t *answers, *notes;
    size_t room; /* bytes that no part has been given yet */
    hl_questions *questions;
    bool is_rehearsal;
} report;

typedef HL_ARRAY(hl_report_part) part_list;

static hl_report_part part_of(const report *whole, const hl_endpoint *endpoint,
                              hl_viewer_input *input)
{
    bool is_concurrent = endpoint->is_concurrent && input && input->kind == HL_INPUT_TRACE;
    return (hl_report_part){.viewer = whole->viewer,
                            .endpoint = endpoint,
                            .input = input,
                            .answers = whole->answers,
                            .notes = whole->notes,
                            .progress = whole->options->progress,
                            .questions = whole->questions,
                            .is_rehearsal = whole->is_rehearsal && is_concurrent};
}

static size_t weight_of(const hl_report_part *part)
{
    return part->endpoint->weight ? part->endpoint->weight : 1;
}

/* Keeps the list in order of weight, and otherwise of arrival. */
static bool add_part(part_list *parts, hl_report_part part)
{
    if (!hl_array_push(parts, part))
        return false;
    size_t at = parts->count - 1;
    for (; at > 0 && weight_of(&parts->items[at - 1]) > weight_of(&part); at--)
        parts->items[at] = parts->items[at - 1];
    parts->items[at] = part;
    return true;
}

/* All but the endpoint "inputs", which is the first. */
static hl_status list_parts(part_list *parts, report *whole, hl_error *err)
{
    for (const hl_endpoint *const *endpoint = hl_endpoints + 1; *endpoint; endpoint++)
        for (size_t i = 0; i < ((*endpoint)->kinds ? whole->viewer->inputs.count : 1); i++) {
            hl_viewer_input *input = (*endpoint)->kinds ? &whole->viewer->inputs.items[i] : NULL;
            if (input && !(input->kind & (*endpoint)->kinds))
                continue;
            if (!add_part(parts, part_of(whole, *endpoint, input)))
                return hl_fail_memory(err);
        }
    return HL_OK;
}

static hl_status fill_part(report *whole, hl_report_part *part, size_t share, hl_error *err)
{
    if (whole->is_rehearsal && !part->is_rehearsal)
        return HL_OK;
    whole->room -= share;
    part->room = share;
    hl_status status = part->endpoint->embed ? part->endpoint->embed(part, part->input, err)
                                             : hl_embed(part, NULL, err);
    if (status != HL_OK && status != HL_END) {
        if (part->endpoint->essential)
            return status;
        hl_report_part_note_failure(part, err->message);
        whole->options->warn(part->endpoint->name, err->message);
    }
    if (part->ran_out && !part->has_note)
        hl_report_part_note(part, "There was no room for all of '%s'.", part->endpoint->name);
    whole->room += part->room;
    return HL_OK;
}

static hl_status fill_parts(report *whole, const part_list *parts, hl_error *err)
{
    hl_report_part inputs = part_of(whole, &hl_inputs_endpoint, NULL);
    inputs.room = whole->room;
    hl_status status = hl_embed(&inputs, NULL, err);
    if (status == HL_END || inputs.room < parts->count * 2 * HL_NOTE_ROOM)
        return hl_misuse(err, "the report has too little room for its page and its files");
    HL_TRY(status);
    whole->room = inputs.room - parts->count * HL_NOTE_ROOM;

    size_t weight_left = 0;
    for (size_t i = 0; i < parts->count; i++)
        weight_left += weight_of(&parts->items[i]);
    for (size_t i = 0; weight_left; i++) {
        size_t weight = weight_of(&parts->items[i]);
        HL_TRY(fill_part(whole, &parts->items[i], whole->room * weight / weight_left, err));
        weight_left -= weight;
    }
    return HL_OK;
}

/* NULL when memory runs out. */
static char *html_of(const report *whole, const hl_document *document)
{
    json_t *data = json_pack("{sO sO}", "notes", whole->notes, "answers", whole->answers);
    char *text = hl_json_for_html(data);
    char *html = text ? hl_document_html(document, text) : NULL;
    free(text);
    json_decref(data);
    return html;
}

static hl_status fill(report *whole, hl_error *err)
{
    part_list parts = {0};
    hl_status status = list_parts(&parts, whole, err);
    if (status == HL_OK)
        status = fill_parts(whole, &parts, err);
    free(parts.items);
    return status;
}

static hl_status rehearse(report copy, hl_error *err)
{
    copy.answers = json_array();
    copy.notes = json_array();
    copy.is_rehearsal = true;
    hl_status status = fill(&copy, err);
    json_decref(copy.answers);
    json_decref(copy.notes);
    return status;
}

static hl_status compute(report *whole, const hl_document *document, hl_error *err)
{
    size_t limit = whole->options->limit;
    char *bare = html_of(whole, document);
    if (!bare)
        return hl_fail_memory(err);
    whole->room = limit > strlen(bare) ? limit - strlen(bare) - 1 : 0;
    free(bare);
    for (size_t i = 0; i < whole->viewer->inputs.count; i++)
        whole->viewer->inputs.items[i].is_reported = true;
    for (hl_questions *questions = whole->questions;;) {
        HL_TRY(rehearse(*whole, err));
        if (questions->tried == questions->all.count)
            return fill(whole, err);
        HL_TRY(hl_report_round_run(whole->viewer, questions, whole->options->progress, err));
    }
}

hl_status hl_report_write(hl_viewer *viewer, const hl_document *document,
                          const hl_report_options *options, FILE *stream, bool *bounded,
                          hl_error *err)
{
    hl_questions questions = {0};
    report whole = {viewer, options, json_array(), json_array(), .questions = &questions};
    hl_status status = compute(&whole, document, err);
    hl_questions_free(&questions);
    char *html = status == HL_OK ? html_of(&whole, document) : NULL;
    if (html)
        fputs(html, stream);
    else if (status == HL_OK)
        status = hl_fail_memory(err);
    free(html);
    *bounded = json_array_size(whole.notes) > 0;
    json_decref(whole.answers);
    json_decref(whole.notes);
    return status;
}
