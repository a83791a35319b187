/*
 * Each kind of row in a result has one table of fields. Its JSON, its columns in CSV, on the screen
 * and in SQL, and its TypeScript type all come from that table:
 *
 *     #define LOCK(F)                                                                      \
 *         F(name,         TEXT,    CSV SQL SHOW(3, "lock"), lock->name)                    \
 *         F(site,         GROUP(hl_site_fields), CSV SQL,   hl_json_add_site(row, site))   \
 *         F(acquisitions, COUNT,   CSV SQL SHOW(2, NULL),   lock->acquisitions)            \
 *         F(wait_seconds, SECONDS, CSV SHOW(1, "waited"),   IF(timed, lock->waited / 1e9))
 *     HL_FIELDS(hl_lock_fields, LOCK, .name = "Lock");
 *
 *     json_t *row = json_object();
 *     HL_SET_FIELDS(row, LOCK); // computes the last column, with the variables in scope here
 *
 * A line is a key, a type, where the field appears besides JSON, and its value. field_table.h has
 * the words for writing tables; this header is for reading them. sim/cli/support/table.h prints
 * rows, sql_table.h stores them, and typescript/ declares them for the viewer's page.
 */
#ifndef HL_SIM_REPORT_FIELDS_H
#define HL_SIM_REPORT_FIELDS_H

#include <stdbool.h>
#include <stddef.h>

/* Each comment shows a value on the screen. The numbers come last, and align to the right. */
typedef enum hl_field_type {
    HL_FIELD_TEXT,    /* cut if it is long, unless it is the last column */
    HL_FIELD_ID,      /* its first 8 characters */
    HL_FIELD_FLAG,    /* yes */
    HL_FIELD_NESTED,  /* an object or a list; SQL keeps it as JSON text */
    HL_FIELD_GROUP,   /* no value: another table's fields stand in its place */
    HL_FIELD_COUNT,   /* 1,234,567 */
    HL_FIELD_MEAN,    /* 12.3 */
    HL_FIELD_REAL,    /* 0.123 */
    HL_FIELD_SHARE,   /* 12.3%, for 0.123 */
    HL_FIELD_SECONDS, /* 12.3 ms */
} hl_field_type;

typedef enum hl_presence {
    HL_ALWAYS,
    HL_OR_NULL,
    HL_OR_ABSENT,
    HL_NOT_IN_JSON, /* whoever prints or stores the row adds it */
} hl_presence;

typedef struct hl_field {
    const char *key;
    hl_field_type type;
    hl_presence presence;
    bool nullable;                  /* its value itself may be null, whatever its presence */
    const struct hl_fields *fields; /* of a group, an object, or a list's rows */
    bool list;                      /* of such rows */
    const char *choices;            /* the texts that it can be, between commas; NULL for any */
    const char *typescript;         /* its type, if no table describes it */

    bool csv;
    const char *sql;     /* what follows its column's type, usually ""; NULL if it has no column */
    unsigned position;   /* on the screen, from 1; 0 if it is not shown */
    const char *heading; /* NULL for the key */
    unsigned variants;   /* a bit for each variant of the screen that shows it; 0 for all */
} hl_field;

/*
 * A layout orders columns otherwise than their table does: "id, share as part, *, -file, complete".
 * A key is that field, wherever it is marked to appear; `as` gives it another heading; `-` leaves
 * it out; and `*` is the fields marked for the medium that the layout does not name. Every table
 * knows `complete`, which CSV repeats in each row. Any other unknown key is a bug, and aborts.
 */
typedef struct hl_fields {
    const hl_field *items; /* ends with a zeroed one */
    const char *name;      /* in TypeScript; NULL if the page has no use for it */
    const char *csv;       /* the layout in CSV; NULL for "*, complete" */
    const char *screen;    /* the layout on the screen; NULL for "*" */
} hl_fields;

typedef enum hl_medium {
    HL_ON_SCREEN,
    HL_IN_CSV,
    HL_IN_SQL,
} hl_medium;

typedef struct hl_column {
    const char *key;
    const char *heading; /* NULL for the key */
    hl_field_type type;
} hl_column;

enum {
    HL_MOST_COLUMNS = 96,
    HL_LONGEST_LAYOUT = 511,
};

/* Points into itself, so it must not be copied. */
typedef struct hl_columns {
    hl_column items[HL_MOST_COLUMNS + 1]; /* ends with a zeroed one */
    size_t count;
    char words[HL_LONGEST_LAYOUT + 1];
} hl_columns;

/*
 * Fills `columns` for one medium, and returns its items. A NULL layout is the table's own:
 * `screen` or `csv`, and the order of the lines in SQL. On the screen, `*`
 * leaves out the fields that are only for other variants than `variant`.
 */
const hl_column *hl_fields_columns(hl_columns *columns, const hl_fields *fields, hl_medium medium,
                                   unsigned variant, const char *layout);

/* The field of that key, in the table or its groups; NULL if there is none. */
const hl_field *hl_fields_find(const hl_fields *fields, const char *key);

#endif
