/* One pass over the pattern. Values are never read as patterns, so a user's names stay text. */
#include "sim/diagnosis/message.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "common/text.h"

enum {
    MAX_FIELD = 128,
    NUMBER_SIZE = 512 /* holds any double, with its commas */
};

typedef struct expansion {
    HL_ARRAY(char) text;
    const json_t *row;
    hl_message_use use;
    bool optional, has_null; /* it is within brackets; and a value there was null */
    size_t part;             /* where the text within them starts */
} expansion;

static void write_grouped(char *out, double number)
{
    char digits[NUMBER_SIZE];
    int length = snprintf(digits, sizeof digits, "%.0f", fabs(number));
    if (number < 0)
        *out++ = '-';
    for (int i = 0; i <= length; i++) {
        if (i && i < length && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
}

static void write_default(char *out, double number)
{
    if (number == floor(number) || fabs(number) >= 100)
        write_grouped(out, number);
    else
        snprintf(out, NUMBER_SIZE, "%.3g", number);
}

static void write_percent(char *out, double number)
{
    snprintf(out, NUMBER_SIZE, "%.1f%%", 100 * number);
}

static void write_decimal(char *out, double number)
{
    snprintf(out, NUMBER_SIZE, "%.3f", number);
}

static void write_seconds(char *out, double number)
{
    if (number >= 0.9995 || number <= 0)
        snprintf(out, NUMBER_SIZE, "%.2f s", number);
    else if (number >= 0.9995e-3)
        snprintf(out, NUMBER_SIZE, "%.3g ms", number * 1e3);
    else
        snprintf(out, NUMBER_SIZE, "%.3g us", number * 1e6);
}

static void write_plain(char *out, double number)
{
    snprintf(out, NUMBER_SIZE, "%.16g", number);
}

typedef void number_writer(char *out, double number);

static hl_status find_style(number_writer **out, const char *name, hl_error *err)
{
    static const struct {
        const char *name;
        number_writer *write;
    } styles[] = {
        {"percent", write_percent},
        {"decimal", write_decimal},
        {"seconds", write_seconds},
        {"plain", write_plain},
    };
    hl_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < HL_LENGTH(styles); i++) {
        *out = styles[i].write;
        if (strcasecmp(name, styles[i].name) == 0)
            return HL_OK;
        hl_suggestion_offer(&suggestion, styles[i].name);
    }
    return hl_suggestion_refuse(&suggestion, "style", err);
}

static hl_status refuse_column(const json_t *row, const char *name, hl_error *err)
{
    hl_suggestion suggestion = {.word = name};
    json_t *columns = (json_t *)row; /* Jansson's iterators take no constant */
    for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at))
        hl_suggestion_offer(&suggestion, json_object_iter_key(at));
    return hl_suggestion_refuse(&suggestion, "column", err);
}

static bool put_value(expansion *e, const char *text)
{
    static const char hex[] = "0123456789ABCDEF";
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (!hl_array_reserve(&e->text, 3))
            return false;
        char *end = e->text.items + e->text.count;
        bool encoded = e->use == HL_MESSAGE_LINK && !isalnum(*c) && !strchr("-._~", *c);
        memcpy(end, encoded ? (char[]){'%', hex[*c >> 4], hex[*c & 15]} : (char[3]){(char)*c}, 3);
        e->text.count += encoded ? 3 : 1;
    }
    return true;
}

/* `field` is what stood between braces. */
static hl_status put_field(expansion *e, char *field, hl_error *err)
{
    number_writer *write = e->use == HL_MESSAGE_LINK ? write_plain : write_default;
    char *style = strchr(field, ':');
    if (style) {
        *style++ = '\0';
        HL_TRY(find_style(&write, style, err));
    }
    const json_t *value = json_object_get(e->row, field);
    if (!value)
        return refuse_column(e->row, field, err);
    e->has_null |= json_is_null(value);
    char number[NUMBER_SIZE] = "?";
    if (json_is_number(value))
        write(number, json_number_value(value));
    const char *text = json_is_string(value) ? json_string_value(value) : number;
    return put_value(e, text) ? HL_OK : hl_fail_memory(err);
}

static hl_status take_field(expansion *e, const char **at, hl_error *err)
{
    char field[MAX_FIELD];
    size_t length = strcspn(*at, "{}");
    if ((*at)[length] != '}' || length >= sizeof field)
        return hl_misuse(err, "expected a column's name and '}' after '{'");
    snprintf(field, sizeof field, "%.*s", (int)length, *at);
    *at += length + 1;
    return put_field(e, field, err);
}

static hl_status take_bracket(expansion *e, bool opens, hl_error *err)
{
    if (opens == e->optional)
        return hl_misuse(err, opens ? "brackets cannot nest" : "']' closes nothing");
    if (!opens && e->has_null)
        e->text.count = e->part;
    e->optional = opens;
    e->has_null = false;
    e->part = e->text.count;
    return HL_OK;
}

static hl_status take_next(expansion *e, const char **at, hl_error *err)
{
    char c = *(*at)++;
    bool special = strchr("{}[]", c), doubled = special && **at == c;
    *at += doubled;
    if (!special || doubled)
        return hl_array_push(&e->text, c) ? HL_OK : hl_fail_memory(err);
    if (c == '}')
        return hl_misuse(err, "'}' closes nothing");
    return c == '{' ? take_field(e, at, err) : take_bracket(e, c == '[', err);
}

/* A part that was left out leaves the spaces on both its sides. */
static void squeeze_spaces(char *text)
{
    char *to = text;
    for (const char *from = text; *from; from++)
        if (*from != ' ' || (to > text && from[1] && from[1] != ' '))
            *to++ = *from;
    *to = '\0';
}

static hl_status fill(expansion *e, const char *pattern, hl_error *err)
{
    while (*pattern)
        HL_TRY(take_next(e, &pattern, err));
    if (e->optional)
        return hl_misuse(err, "expected ']' after '['");
    if (!hl_array_push(&e->text, '\0'))
        return hl_fail_memory(err);
    squeeze_spaces(e->text.items);
    return HL_OK;
}

hl_status hl_message_fill(char **out, const char *pattern, const json_t *row, hl_message_use use,
                          hl_error *err)
{
    expansion e = {.row = row, .use = use};
    hl_status status = fill(&e, pattern, err);
    *out = status == HL_OK ? e.text.items : NULL;
    if (status != HL_OK)
        free(e.text.items);
    return status;
}
