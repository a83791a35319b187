/* Counts the bytes of each answer and note as the page will hold them. */
#include "sim/viewer/report_part.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "sim/report/field_table.h"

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

static hl_status keep(hl_report_part *part, const hl_question *answered, hl_error *err)
{
    json_t *item =
        json_pack("[s O O]", part->endpoint->name, answered->parameters, answered->packed);
    if (!item)
        return hl_fail_memory(err);
    size_t room = part->room;
    part->ran_out |= !append_within(part->answers, item, &part->room);
    if (part->room == room)
        return HL_END;
    part->latest_size = room - part->room;
    return HL_OK;
}

/* Guesses that the answer will be as long as the latest. Without one to go by, the part waits. */
static hl_status note_as_open(hl_report_part *part, hl_question question, hl_error *err)
{
    if (!hl_array_push(&part->questions->all, question))
        return hl_fail_memory(err);
    json_incref(question.parameters);
    if (!part->latest_size || part->latest_size > part->room)
        return HL_END;
    part->room -= part->latest_size;
    return HL_OK;
}

static hl_status embed(hl_report_part *part, hl_question *question, hl_error *err)
{
    const hl_question *known = hl_questions_find(part->questions, question);
    if (known && known->packed)
        return keep(part, known, err);
    if (part->is_rehearsal)
        return known ? HL_END : note_as_open(part, *question, err);
    if (part->input)
        part->progress(part->endpoint->name, part->input->number);
    HL_TRY(hl_question_ask(question, part->viewer, err));
    return keep(part, question, err);
}

hl_status hl_embed(hl_report_part *part, json_t *parameters, hl_error *err)
{
    hl_question question = {part->endpoint, part->input, as_strings(parameters, part->input), NULL};
    hl_status status = embed(part, &question, err);
    json_decref(question.packed);
    json_decref(question.parameters);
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
