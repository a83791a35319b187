/* Chooses and orders a table's columns for one medium. */
#include "sim/report/fields.h"

#include <assert.h>
#include <string.h>

/* An item of a layout. */
typedef struct term {
    const char *key, *heading;
    bool omitted;
} term;

typedef struct choice {
    hl_medium medium;
    unsigned variant;
    term terms[HL_MOST_COLUMNS];
    size_t term_count;
    hl_columns *columns;
} choice;

/* NOLINTNEXTLINE(misc-no-recursion) */
const hl_field *hl_fields_find(const hl_fields *fields, const char *key)
{
    const hl_field *found = NULL;
    for (const hl_field *field = fields->items; field->key && !found; field++)
        found = field->type == HL_FIELD_GROUP  ? hl_fields_find(field->fields, key)
                : strcmp(field->key, key) == 0 ? field
                                               : NULL;
    return found;
}

/* Cuts `layout` up in place. */
static void parse(choice *c, char *layout)
{
    for (char *item; (item = strsep(&layout, ","));) {
        item += strspn(item, " ");
        char *as = strstr(item, " as ");
        if (as)
            *as = '\0';
        assert(c->term_count < HL_MOST_COLUMNS);
        c->terms[c->term_count++] =
            (term){item + (*item == '-'), as ? as + strlen(" as ") : NULL, *item == '-'};
    }
}

static bool is_named(const choice *c, const char *key)
{
    for (size_t i = 0; i < c->term_count; i++)
        if (strcmp(c->terms[i].key, key) == 0)
            return true;
    return false;
}

static bool is_marked(const choice *c, const hl_field *field)
{
    if (c->medium == HL_ON_SCREEN)
        return field->position && (!field->variants || field->variants & c->variant);
    return c->medium == HL_IN_CSV ? field->csv : field->sql != NULL;
}

static void add(hl_columns *columns, const hl_field *field, const char *heading)
{
    assert(columns->count < HL_MOST_COLUMNS);
    columns->items[columns->count++] =
        (hl_column){field->key, heading ? heading : field->heading, field->type};
}

/* What `*` stands for. Fields of one position keep the order of their lines. */
static void add_rest(const choice *c, const hl_fields *fields) /* NOLINT(misc-no-recursion) */
{
    bool by_position = c->medium == HL_ON_SCREEN;
    for (unsigned at = 1; at <= (by_position ? HL_MOST_COLUMNS : 1); at++) {
        for (const hl_field *field = fields->items; field->key; field++) {
            if (!is_marked(c, field) || (by_position && field->position != at))
                continue;
            if (field->type == HL_FIELD_GROUP)
                add_rest(c, field->fields);
            else if (!is_named(c, field->key))
                add(c->columns, field, NULL);
        }
    }
}

static void add_term(const choice *c, const hl_fields *fields, const term *item)
{
    static const hl_field complete = {.key = "complete", .type = HL_FIELD_FLAG};
    const hl_field *field = hl_fields_find(fields, item->key);
    assert(field || strcmp(item->key, complete.key) == 0);
    if (!item->omitted)
        add(c->columns, field ? field : &complete, item->heading);
}

const hl_column *hl_fields_columns(hl_columns *columns, const hl_fields *fields, hl_medium medium,
                                   unsigned variant, const char *layout)
{
    if (!layout && medium != HL_IN_SQL)
        layout = medium == HL_IN_CSV ? fields->csv : fields->screen;
    if (!layout)
        layout = medium == HL_IN_CSV ? "*, complete" : "*";
    assert(strlen(layout) <= HL_LONGEST_LAYOUT);
    *columns = (hl_columns){0};
    choice c = {.medium = medium, .variant = variant, .columns = columns};
    parse(&c, memcpy(columns->words, layout, strlen(layout) + 1));
    for (size_t i = 0; i < c.term_count; i++) {
        if (strcmp(c.terms[i].key, "*") == 0)
            add_rest(&c, fields);
        else
            add_term(&c, fields, &c.terms[i]);
    }
    return columns->items;
}
