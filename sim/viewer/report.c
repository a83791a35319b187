/*
 * Shares a report's room among topics and inputs. Each answer is deflated by itself, so the page
 * unpacks only what is looked at; and as base 64, no name in it can be taken for markup.
 */
#include "sim/viewer/report.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "sim/viewer/base64.h"
#include "sim/viewer/topics.h"

enum {
    NOTE_ROOM = 512 /* kept back for each part, for the note that it was bounded */
};

typedef struct report {
    hl_viewer *viewer;
    const hl_report_request *request;
    json_t *answers, *notes;
    size_t room;
} report;

struct hl_embedding {
    report *report;
    const hl_topic *topic;
    hl_viewer_input *input;
    size_t room;
    bool ran_out, has_note;
};

typedef HL_ARRAY(hl_embedding) part_list;

/* As JSON in which '<' is escaped, since that could end the element that holds it. */
static char *spell_for_html(const json_t *value)
{
    char *plain = hl_viewer_spell(value), *text = NULL;
    size_t size;
    FILE *stream = plain ? open_memstream(&text, &size) : NULL;
    for (const char *at = plain; stream && *at; at += size) {
        size = *at == '<' ? 1 : strcspn(at, "<");
        if (*at == '<')
            fputs("\\u003c", stream);
        else
            fwrite(at, 1, size, stream);
    }
    free(plain);
    if (stream && fclose(stream) == 0)
        return text;
    free(text);
    return NULL;
}

/* Takes over the item. False if it does not fit. */
static bool append_within(json_t *list, json_t *item, size_t *room)
{
    char *text = spell_for_html(item);
    size_t size = text ? strlen(text) + strlen(",") : SIZE_MAX;
    free(text);
    if (size > *room) {
        json_decref(item);
        return false;
    }
    *room -= size;
    return json_array_append_new(list, item) == 0;
}

/* NULL when memory runs out. */
static json_t *pack(const json_t *answer)
{
    char *text = hl_viewer_spell(answer);
    uLong length = text ? strlen(text) : 0, size = compressBound(length);
    uint8_t *deflated = malloc(size);
    char *encoded = malloc(HL_BASE64_LENGTH(size) + 1);
    json_t *packed = NULL;
    if (text && deflated && encoded && compress(deflated, &size, (Bytef *)text, length) == Z_OK) {
        hl_base64_encode(encoded, deflated, size);
        packed = json_string_nocheck(encoded);
    }
    free(text);
    free(deflated);
    free(encoded);
    return packed;
}

/* The parameters as a server would get them. Takes over those given. */
static json_t *as_strings(json_t *given, const hl_viewer_input *input)
{
    json_t *parameters = json_object(), *value;
    const char *name;
    json_object_foreach(given, name, value) json_object_set_new(
        parameters, name,
        json_is_integer(value) ? json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(value))
                               : json_incref(value));
    if (input)
        json_object_set_new(parameters, "input", json_sprintf("%zu", input->number));
    json_decref(given);
    return parameters;
}

static hl_status keep(hl_embedding *part, json_t *parameters, const json_t *answer, hl_error *err)
{
    json_t *item = json_pack("[s O o]", part->topic->name, parameters, pack(answer));
    if (!item)
        return hl_fail_memory(err);
    if (append_within(part->report->answers, item, &part->room))
        return HL_OK;
    part->ran_out = true;
    return HL_END;
}

hl_status hl_embed(hl_embedding *embedding, json_t *parameters, json_t **answer, hl_error *err)
{
    if (embedding->input)
        embedding->report->request->progress(embedding->topic->name, embedding->input->number);
    json_t *asked = as_strings(parameters, embedding->input), *got;
    hl_status status =
        hl_viewer_ask(embedding->report->viewer, embedding->topic->name, asked, &got, err);
    if (status == HL_OK)
        status = keep(embedding, asked, got, err);
    if (status == HL_OK && answer)
        *answer = json_incref(got);
    json_decref(got);
    json_decref(asked);
    return status;
}

size_t hl_embedding_room(const hl_embedding *embedding)
{
    return embedding->room;
}

/* `failed` is NULL, or the topic's name if the text says why it failed. */
static void add_note(hl_embedding *part, const char *text, const char *failed)
{
    json_t *note = json_pack("{so so ss*}", "input",
                             part->input ? hl_json_count(part->input->number) : json_null(), "text",
                             hl_json_text(text), "failed", failed);
    if (!part->has_note)
        part->room += NOTE_ROOM;
    part->has_note = true;
    append_within(part->report->notes, note, &part->room);
}

void hl_embedding_note(hl_embedding *embedding, const char *format, ...)
{
    char text[NOTE_ROOM / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    add_note(embedding, text, NULL);
}

static size_t weight_of(const hl_embedding *part)
{
    return part->topic->weight ? part->topic->weight : 1;
}

/* Keeps the list in order of weight, and otherwise of arrival. */
static bool add_part(part_list *parts, hl_embedding part)
{
    if (!hl_array_push(parts, part))
        return false;
    size_t at = parts->count - 1;
    for (; at > 0 && weight_of(&parts->items[at - 1]) > weight_of(&part); at--)
        parts->items[at] = parts->items[at - 1];
    parts->items[at] = part;
    return true;
}

/* All but the topic "inputs", which is the first. */
static hl_status list_parts(part_list *parts, report *whole, hl_error *err)
{
    for (const hl_topic *const *topic = hl_topics + 1; *topic; topic++)
        for (size_t i = 0; i < ((*topic)->kinds ? whole->viewer->inputs.count : 1); i++) {
            hl_viewer_input *input = (*topic)->kinds ? &whole->viewer->inputs.items[i] : NULL;
            if (input && !(input->kind & (*topic)->kinds))
                continue;
            if (!add_part(parts, (hl_embedding){.report = whole, .topic = *topic, .input = input}))
                return hl_fail_memory(err);
        }
    return HL_OK;
}

static hl_status fill_part(hl_embedding *part, size_t share, hl_error *err)
{
    part->report->room -= share;
    part->room = share;
    hl_status status = part->topic->embed ? part->topic->embed(part, part->input, err)
                                          : hl_embed(part, NULL, NULL, err);
    if (status != HL_OK && status != HL_END) {
        if (part->topic->essential)
            return status;
        add_note(part, err->message, part->topic->name);
        part->report->request->warn(part->topic->name, err->message);
    }
    if (part->ran_out && !part->has_note)
        hl_embedding_note(part, "There was no room for all of '%s'.", part->topic->name);
    part->report->room += part->room;
    return HL_OK;
}

static hl_status fill_parts(report *whole, const part_list *parts, hl_error *err)
{
    hl_embedding inputs = {.report = whole, .topic = &hl_inputs_topic, .room = whole->room};
    hl_status status = hl_embed(&inputs, NULL, NULL, err);
    if (status == HL_END || inputs.room < parts->count * 2 * NOTE_ROOM)
        return hl_misuse(err, "the report has too little room for its page and its files");
    HL_TRY(status);
    whole->room = inputs.room - parts->count * NOTE_ROOM;

    size_t weight_left = 0;
    for (size_t i = 0; i < parts->count; i++)
        weight_left += weight_of(&parts->items[i]);
    for (size_t i = 0; weight_left; i++) {
        size_t weight = weight_of(&parts->items[i]);
        HL_TRY(fill_part(&parts->items[i], whole->room * weight / weight_left, err));
        weight_left -= weight;
    }
    return HL_OK;
}

/* NULL when memory runs out. */
static char *html_of(const report *whole, const hl_document *document)
{
    json_t *data = json_pack("{sO sO}", "notes", whole->notes, "answers", whole->answers);
    char *text = spell_for_html(data);
    char *html = text ? hl_document_html(document, text) : NULL;
    free(text);
    json_decref(data);
    return html;
}

static hl_status fill(report *whole, const hl_document *document, hl_error *err)
{
    size_t limit = whole->request->limit;
    char *bare = html_of(whole, document);
    if (!bare)
        return hl_fail_memory(err);
    whole->room = limit > strlen(bare) ? limit - strlen(bare) - 1 : 0;
    free(bare);
    part_list parts = {0};
    hl_status status = list_parts(&parts, whole, err);
    if (status == HL_OK)
        status = fill_parts(whole, &parts, err);
    free(parts.items);
    return status;
}

hl_status hl_report_write(hl_viewer *viewer, const hl_document *document,
                          const hl_report_request *request, FILE *stream, bool *bounded,
                          hl_error *err)
{
    report whole = {viewer, request, json_array(), json_array(), 0};
    hl_status status = fill(&whole, document, err);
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
