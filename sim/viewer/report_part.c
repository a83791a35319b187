/*
 * Each answer is deflated by itself, so that the page unpacks only what is looked at. It is stored
 * as base 64, so that no name in it can be taken for markup.
 */
#include "sim/viewer/report_part.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "sim/report/field_table.h"
#include "sim/viewer/base64.h"

// clang-format off
/* `failed` is the endpoint's name, if the text says why that failed. */
#define NOTE(F) \
    F(input,  COUNT, JSON, IF(part->input, part->input->number)) \
    F(text,   TEXT,  JSON, text) \
    F(failed, TEXT,  JSON, ONLY_IF(failed, failed))
static HL_FIELDS(note_fields, NOTE, .name = "ReportNote");
// clang-format on

char *hl_json_for_html(const json_t *value)
{
    char *plain = hl_answer_text(value), *text = NULL;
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
    char *text = hl_json_for_html(item);
    size_t size = text ? strlen(text) + strlen(",") : SIZE_MAX;
    free(text);
    if (size > *room) {
        json_decref(item);
        return false;
    }
    *room -= size;
    return json_array_append_new(list, item) == 0;
}

/* The answer as a string: deflated, and then in base 64. NULL when memory runs out. */
static json_t *pack(const json_t *answer)
{
    char *text = hl_answer_text(answer);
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

static hl_status keep(hl_report_part *part, json_t *parameters, const json_t *answer, hl_error *err)
{
    json_t *item = json_pack("[s O o]", part->endpoint->name, parameters, pack(answer));
    if (!item)
        return hl_fail_memory(err);
    if (append_within(part->answers, item, &part->room))
        return HL_OK;
    part->ran_out = true;
    return HL_END;
}

hl_status hl_embed(hl_report_part *part, json_t *parameters, hl_error *err)
{
    if (part->input)
        part->progress(part->endpoint->name, part->input->number);
    json_t *asked = as_strings(parameters, part->input), *got;
    hl_status status = hl_endpoint_ask(part->endpoint, part->viewer, asked, &got, err);
    if (status == HL_OK)
        status = keep(part, asked, got, err);
    json_decref(got);
    json_decref(asked);
    return status;
}

static void add_note(hl_report_part *part, const char *text, const char *failed)
{
    json_t *note = json_object();
    HL_SET_FIELDS(note, NOTE);
    if (!part->has_note)
        part->room += HL_NOTE_ROOM;
    part->has_note = true;
    append_within(part->notes, note, &part->room);
}

void hl_report_part_note(hl_report_part *part, const char *format, ...)
{
    char text[HL_NOTE_ROOM / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    add_note(part, text, NULL);
}

void hl_report_part_note_failure(hl_report_part *part, const char *why)
{
    add_note(part, why, part->endpoint->name);
}
