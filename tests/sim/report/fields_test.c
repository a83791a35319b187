/* One table of fields gives a row's JSON, its columns, and its table in a database. */
#include <stdlib.h>
#include <string.h>

#include "sim/report/field_table.h"
#include "sim/report/sql_table.h"
#include "tests/support/unit.h"

enum {
    BRIEF = 1,
    FULL = 2,
};

typedef struct fruit {
    const char *name, *country;
    uint64_t count;
    const double *price;
} fruit;

// clang-format off
#define ORIGIN(F) \
    F(country, TEXT,    NULLABLE CSV SQL SHOW(2, NULL), it->country) \
    F(crate,   ADDRESS, SHOW(1, "in"),                  255)
static HL_FIELDS(origin_fields, ORIGIN, .name = "Origin");

#define FIRST_FRUIT(F) \
    F(name,   TEXT,                 CSV SQL_AS("NOT NULL") SHOW(3, "fruit"), it->name) \
    F(origin, GROUP(origin_fields), CSV SHOW(2, NULL),                       add_origin(row, it)) \
    F(count,  COUNT,                CSV SQL SHOW(1, NULL),                   it->count)
static HL_FIELDS(first_fields, FIRST_FRUIT, .name = "FirstFruit");

#define FRUIT(F) \
    FIRST_FRUIT(F) \
    F(price,    REAL,            SQL SHOW(4, NULL) ONLY(FULL), IF(it->price, *it->price)) \
    F(sold_out, FLAG,            SQL,                          ONLY_IF(!it->count, true)) \
    F(sizes,    ANY("number[]"), SQL,                          json_pack("[ii]", 1, 2)) \
    F(shelf,    TEXT,            CSV,                          NOT_IN_JSON)
static HL_FIELDS(fruit_fields, FRUIT, .name = "Fruit");
// clang-format on

static const fruit fig = {"fig", "Greece", 3, &(const double){0.5}}, yam = {"yam", NULL, 0, NULL};

static const hl_sql_table first_table = {"fruit", "shop INTEGER", &first_fields};
static const hl_sql_table later_table = {"fruit", "shop INTEGER", &fruit_fields};

static void add_origin(json_t *row, const fruit *it)
{
    HL_SET_FIELDS(row, ORIGIN);
}

static json_t *describe(const fruit *it)
{
    json_t *row = json_object();
    HL_SET_FIELDS(row, FRUIT);
    return row;
}

static void assert_json(const fruit *it, const char *expected)
{
    json_t *row = describe(it);
    char *text = json_dumps(row, JSON_COMPACT);
    assert_string_equal(text, expected);
    free(text);
    json_decref(row);
}

static void assert_headings(hl_medium medium, unsigned variant, const char *layout,
                            const char *expected)
{
    hl_columns columns;
    char text[256] = "", *end = text;
    for (const hl_column *at = hl_fields_columns(&columns, &fruit_fields, medium, variant, layout);
         at->key; at++)
        end = stpcpy(stpcpy(end, medium == HL_ON_SCREEN && at->heading ? at->heading : at->key),
                     at[1].key ? "|" : "");
    assert_string_equal(text, expected);
}

static void store(hl_database *db, const hl_sql_table *table, int shop, const fruit *it)
{
    hl_error err;
    json_t *row = describe(it), *shared = json_pack("{si}", "shop", shop);
    assert_ok(hl_sql_table_create(db, table, &err));
    assert_ok(hl_sql_table_insert(db, table, row, shared, &err));
    json_decref(shared);
    json_decref(row);
}

static void assert_sql(hl_database *db, const char *values, const char *table, const char *expected)
{
    hl_error err;
    char *text;
    assert_ok(hl_database_text(db, &text, &err, "SELECT json_group_array(json_array(%s)) FROM %s",
                               values, table));
    assert_string_equal(text, expected);
    free(text);
}

static void json_has_the_keys_in_the_order_of_the_lines(void **state)
{
    assert_json(&fig, "{\"name\":\"fig\",\"country\":\"Greece\",\"crate\":\"0xff\",\"count\":3,"
                      "\"price\":0.5,\"sizes\":[1,2]}");
}

static void a_value_whose_condition_fails_is_null_and_is_not_computed(void **state)
{
    assert_json(&yam, "{\"name\":\"yam\",\"country\":null,\"crate\":\"0xff\",\"count\":0,"
                      "\"price\":null,\"sold_out\":true,\"sizes\":[1,2]}");
}

static void each_medium_has_the_fields_that_are_marked_for_it(void **state)
{
    assert_headings(HL_ON_SCREEN, BRIEF, NULL, "count|in|country|fruit");
    assert_headings(HL_ON_SCREEN, FULL, NULL, "count|in|country|fruit|price");
    assert_headings(HL_IN_CSV, 0, NULL, "name|country|count|shelf|complete");
    assert_headings(HL_IN_SQL, 0, NULL, "name|count|price|sold_out|sizes");
}

static void a_layout_moves_renames_adds_and_omits_columns(void **state)
{
    assert_headings(HL_ON_SCREEN, BRIEF, "name as what it is, *, -crate, count, price",
                    "what it is|country|count|price");
}

static void a_table_can_have_its_own_layout_on_the_screen(void **state)
{
    hl_fields laid_out = {.items = fruit_fields.items, .screen = "name, *, -crate, -country"};
    hl_columns columns;
    hl_fields_columns(&columns, &laid_out, HL_ON_SCREEN, FULL, NULL);
    assert_int_equal(columns.count, 3);
    assert_string_equal(columns.items[0].key, "name");
    assert_string_equal(columns.items[1].key, "count");
    assert_string_equal(columns.items[2].key, "price");
}

static void an_older_table_gains_the_new_columns_and_keeps_its_rows(void **state)
{
    hl_error err;
    hl_database db;
    assert_ok(hl_database_open(&db, scratch_path("grown.db"), HL_DATABASE_WRITE, &err));
    store(&db, &first_table, 1, &fig);
    hl_database_close(&db);
    assert_ok(hl_database_open(&db, scratch_path("grown.db"), HL_DATABASE_WRITE, &err));
    store(&db, &later_table, 2, &fig);
    assert_sql(&db, "name, type, \"notnull\"", "pragma_table_info('fruit')",
               "[[\"shop\",\"INTEGER\",0],[\"name\",\"TEXT\",1],[\"count\",\"INTEGER\",0],"
               "[\"price\",\"REAL\",0],[\"sold_out\",\"INTEGER\",0],[\"sizes\",\"TEXT\",0]]");
    assert_sql(&db, "shop, name, count, price, sizes", "fruit",
               "[[1,\"fig\",3,null,null],[2,\"fig\",3,0.5,\"[1,2]\"]]");
    hl_database_close(&db);
}

static void a_copy_takes_the_shared_columns_and_shifts_the_ids(void **state)
{
    hl_error err;
    hl_database db;
    assert_ok(hl_database_open(&db, scratch_path("old.db"), HL_DATABASE_WRITE, &err));
    store(&db, &first_table, 1, &fig);
    store(&db, &first_table, 2, &yam);
    hl_database_close(&db);
    assert_ok(hl_database_open(&db, NULL, HL_DATABASE_SCRATCH, &err));
    store(&db, &later_table, 1, &yam);
    assert_ok(hl_database_attach(&db, scratch_path("old.db"), &err));
    assert_ok(hl_sql_table_copy(&db, &later_table, "count > 0", "'shop'", 10, &err));
    assert_sql(&db, "shop, name, sold_out", "main.fruit", "[[1,\"yam\",1],[11,\"fig\",null]]");
    hl_database_close(&db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_has_the_keys_in_the_order_of_the_lines),
        cmocka_unit_test(a_value_whose_condition_fails_is_null_and_is_not_computed),
        cmocka_unit_test(each_medium_has_the_fields_that_are_marked_for_it),
        cmocka_unit_test(a_layout_moves_renames_adds_and_omits_columns),
        cmocka_unit_test(a_table_can_have_its_own_layout_on_the_screen),
        cmocka_unit_test(an_older_table_gains_the_new_columns_and_keeps_its_rows),
        cmocka_unit_test(a_copy_takes_the_shared_columns_and_shifts_the_ids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
