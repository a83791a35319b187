/*
 * The words in which tables of fields are written; fields.h has the idea and an example. They are
 * short, so include this only where tables are written. A line is F(key, TYPE, PLACES, value).
 *
 * TYPE, and the C value that it takes. Each also takes a new json_t * in place of that.
 *   TEXT               const char *          ONE_OF("a, b")   the same, and one of those
 *   ID                 uint64_t, as 16 hexadecimal digits     ADDRESS    uint64_t, as "0x1f"
 *   COUNT              uint64_t              INTEGER          int64_t
 *   FLAG               bool                  MEAN, REAL, SHARE, SECONDS   double; NaN is null
 *   OBJECT(fields)     a row of that table   LIST(fields)     an array of them
 *   ANY("number[]")    JSON of that TypeScript type
 *   GROUP(fields)      a call that adds that table's fields to the row; the key is only a label.
 *                      They appear in a place if both their own line and this one say so.
 *
 * PLACES, side by side. With none, write JSON.
 *   CSV    SQL    SQL_AS("NOT NULL")
 *   SHOW(position, heading)   on the screen; a NULL heading is the key
 *   ONLY(variants)            shown only in those variants of the screen
 *   NULLABLE                  the value can be null, such as a text that can be NULL
 *
 * The value is an expression, or one of these. Only the chosen branch is evaluated.
 *   IF(condition, value)        else null
 *   ONLY_IF(condition, value)   else the key is left out
 *   BY_CALLER                   a caller sets it afterwards
 *   NOT_IN_JSON                 whoever prints or stores the row adds it
 *
 * Tables can share lines by naming another table's macro, and an area can add types of its own, as
 * thread_field_table.h does.
 */
#ifndef HL_SIM_REPORT_FIELD_TABLE_H
#define HL_SIM_REPORT_FIELD_TABLE_H

#include "sim/report/fields.h"
#include "sim/report/values.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off

/*
 * Defines `const hl_fields id`, which may follow `static`; the rest initialises it: .name = "Lock".
 * The linker gathers every table in one section, where the generator of TypeScript finds them.
 */
#define HL_FIELDS(id, TABLE, ...)                                                                  \
    const hl_fields id = {.items = (const hl_field[]){TABLE(HL_DECLARE) {0}}, __VA_ARGS__};        \
    static const hl_fields *const id##_entry __attribute__((used, section("hl_tables"))) = &id

/* Computes the table's values in order, and sets them in the JSON object `object`. */
#define HL_SET_FIELDS(object, TABLE)                                                               \
    do {                                                                                           \
        json_t *const hl_object = (object);                                                        \
        TABLE(HL_COMPUTE)                                                                          \
    } while (0)

#define JSON
#define CSV                .csv = true,
#define SQL                .sql = "",
#define SQL_AS(constraint) .sql = " " constraint,
#define SHOW(at, title)    .position = at, .heading = title,
#define ONLY(bits)         .variants = bits,
#define NULLABLE           .nullable = true,

/* A value is three arguments: itself, when it applies, and its presence. A plain one is padded. */
#define IF(condition, value)      value, condition, HL_OR_NULL
#define ONLY_IF(condition, value) value, condition, HL_OR_ABSENT
#define BY_CALLER                 (json_t *)NULL, false, HL_ALWAYS
#define NOT_IN_JSON               (json_t *)NULL, false, HL_NOT_IN_JSON

/* The rest is how the two readings of a table work. */

#define HL_DECLARE(name, kind, places, value)                                                      \
    {.key = #name, HL_IS_##kind, places .presence = HL_PRESENCE(value, true, HL_ALWAYS, )},
#define HL_PRESENCE(...) HL_THIRD(__VA_ARGS__)
#define HL_THIRD(value, condition, presence, ...) presence

#define HL_COMPUTE(name, kind, places, value) HL_SET(#name, HL_TO_##kind, value, true, HL_ALWAYS, )
#define HL_SET(key, convert, value, condition, presence, ...)                                      \
    hl_json_set(hl_object, key, (condition) ? convert(value) : hl_json_lacking(presence));

static inline json_t *hl_json_lacking(hl_presence presence)
{
    return presence == HL_OR_NULL ? json_null() : NULL;
}

static inline json_t *hl_json_itself(json_t *value)
{
    return value;
}

/* Keys are C identifiers, so Jansson need not check them for UTF-8. */
static inline void hl_json_set(json_t *object, const char *key, json_t *value)
{
    if (value)
        json_object_set_new_nocheck(object, key, value);
}

#define HL_TO(make, value) _Generic((value), json_t *: hl_json_itself, default: make)(value)
#define HL_SPLICE(call)    ((void)(call), (json_t *)NULL)

#define HL_IS_TEXT          .type = HL_FIELD_TEXT
#define HL_TO_TEXT(v)       HL_TO(hl_json_text, v)
#define HL_IS_ONE_OF(words) .type = HL_FIELD_TEXT, .choices = words
#define HL_TO_ONE_OF(words) HL_TO_TEXT
#define HL_IS_ID            .type = HL_FIELD_ID
#define HL_TO_ID(v)         HL_TO(hl_json_id, v)
#define HL_IS_ADDRESS       .type = HL_FIELD_TEXT
#define HL_TO_ADDRESS(v)    HL_TO(hl_json_address, v)
#define HL_IS_FLAG          .type = HL_FIELD_FLAG
#define HL_TO_FLAG(v)       HL_TO(hl_json_flag, v)
#define HL_IS_COUNT         .type = HL_FIELD_COUNT
#define HL_TO_COUNT(v)      HL_TO(hl_json_count, v)
#define HL_IS_INTEGER       .type = HL_FIELD_COUNT
#define HL_TO_INTEGER(v)    HL_TO(json_integer, v)
#define HL_IS_MEAN          .type = HL_FIELD_MEAN
#define HL_TO_MEAN          HL_TO_REAL
#define HL_IS_REAL          .type = HL_FIELD_REAL
#define HL_TO_REAL(v)       HL_TO(hl_json_real, v)
#define HL_IS_SHARE         .type = HL_FIELD_SHARE
#define HL_TO_SHARE         HL_TO_REAL
#define HL_IS_SECONDS       .type = HL_FIELD_SECONDS
#define HL_TO_SECONDS       HL_TO_REAL
#define HL_IS_OBJECT(table) .type = HL_FIELD_NESTED, .fields = &table
#define HL_TO_OBJECT(table) hl_json_itself
#define HL_IS_LIST(table)   .type = HL_FIELD_NESTED, .fields = &table, .list = true
#define HL_TO_LIST(table)   hl_json_itself
#define HL_IS_ANY(text)     .type = HL_FIELD_NESTED, .typescript = text
#define HL_TO_ANY(text)     hl_json_itself
#define HL_IS_GROUP(table)  .type = HL_FIELD_GROUP, .fields = &table
#define HL_TO_GROUP(table)  HL_SPLICE

// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

#endif
