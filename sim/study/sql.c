/* Formats and runs statements, and turns SQLite's failures into ours. */
#include "sim/study/sql.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "sim/study/database_file.h"

enum {
    SMALL_FILE = 8 << 20, /* bytes; saved after every step */
    REST_PER_SAVE = 10,   /* so saving a larger one takes under a tenth of the time */
};

/* The text of a variadic function's statement, to be freed with sqlite3_free. */
#define FORMAT_SQL(sql, format)                                                                    \
    va_list args;                                                                                  \
    va_start(args, format);                                                                        \
    char *sql = sqlite3_vmprintf(format, args); /* NOLINT(bugprone-macro-parentheses) */           \
    va_end(args)

hl_status hl_database_fail(const hl_database *db, hl_error *err)
{
    return hl_fail(err, "%s: %s", db->path, sqlite3_errmsg(db->sql));
}

hl_status hl_database_run(hl_database *db, hl_error *err, const char *format, ...)
{
    FORMAT_SQL(sql, format);
    if (!sql)
        return hl_fail_memory(err);
    int code = sqlite3_exec(db->sql, sql, NULL, NULL, NULL);
    sqlite3_free(sql);
    return code == SQLITE_OK ? HL_OK : hl_database_fail(db, err);
}

/* This and the next take over `sql`. */
static hl_status prepare(hl_database *db, sqlite3_stmt **out, char *sql, hl_error *err)
{
    *out = NULL;
    if (!sql)
        return hl_fail_memory(err);
    int code = sqlite3_prepare_v2(db->sql, sql, -1, out, NULL);
    sqlite3_free(sql);
    return code == SQLITE_OK ? HL_OK : hl_database_fail(db, err);
}

static hl_status each(hl_database *db, hl_row_taker *take, void *taker, char *sql, hl_error *err)
{
    sqlite3_stmt *row;
    hl_status status = prepare(db, &row, sql, err);
    while (status == HL_OK) {
        int code = sqlite3_step(row);
        status = code == SQLITE_ROW    ? take(taker, row, err)
                 : code == SQLITE_DONE ? HL_END
                                       : hl_database_fail(db, err);
    }
    sqlite3_finalize(row);
    return status == HL_END ? HL_OK : status;
}

hl_status hl_database_prepare(hl_database *db, sqlite3_stmt **out, hl_error *err,
                              const char *format, ...)
{
    FORMAT_SQL(sql, format);
    return prepare(db, out, sql, err);
}

hl_status hl_database_each(hl_database *db, hl_row_taker *take, void *taker, hl_error *err,
                           const char *format, ...)
{
    FORMAT_SQL(sql, format);
    return each(db, take, taker, sql, err);
}

static hl_status take_number(void *out, sqlite3_stmt *row, hl_error *err)
{
    (void)err;
    *(int64_t *)out = sqlite3_column_int64(row, 0);
    return HL_OK;
}

hl_status hl_database_number(hl_database *db, int64_t *out, hl_error *err, const char *format, ...)
{
    FORMAT_SQL(sql, format);
    *out = 0;
    return each(db, take_number, out, sql, err);
}

const char *hl_row_text(sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

static hl_status take_text(void *out, sqlite3_stmt *row, hl_error *err)
{
    char **text = out;
    free(*text);
    *text = strdup(hl_row_text(row, 0));
    return *text ? HL_OK : hl_fail_memory(err);
}

hl_status hl_database_text(hl_database *db, char **out, hl_error *err, const char *format, ...)
{
    FORMAT_SQL(sql, format);
    *out = strdup("");
    HL_TRY(each(db, take_text, out, sql, err));
    return *out ? HL_OK : hl_fail_memory(err);
}

hl_status hl_database_list_columns(hl_database *db, char **out, const char *condition,
                                   const char *pattern, hl_error *err)
{
    return hl_database_text(db, out, err,
                            "SELECT group_concat(replace(%Q, '@', name), '')"
                            " FROM (SELECT name FROM main.columns WHERE %s ORDER BY rowid)",
                            pattern, condition);
}

hl_status hl_database_begin(hl_database *db, hl_error *err)
{
    return hl_database_run(db, err, "BEGIN IMMEDIATE");
}

static hl_status commit(hl_database *db, hl_status status, hl_error *err)
{
    if (status == HL_OK)
        status = hl_database_run(db, err, "COMMIT");
    if (status != HL_OK)
        sqlite3_exec(db->sql, "ROLLBACK", NULL, NULL, NULL);
    return status;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

hl_status hl_database_save(hl_database *db, hl_error *err)
{
    if (!db->unlocked)
        return HL_OK;
    double start = seconds_now();
    HL_TRY(hl_database_file_replace(db->path, db->sql, "main", &db->unlocked->file, err));
    double end = seconds_now();
    db->unlocked->rest_until = end + REST_PER_SAVE * (end - start);
    return HL_OK;
}

hl_status hl_database_end(hl_database *db, hl_status status, hl_error *err)
{
    HL_TRY(commit(db, status, err));
    return hl_database_save(db, err);
}

hl_status hl_database_end_step(hl_database *db, hl_status status, hl_error *err)
{
    const hl_unlocked_file *unlocked = db->unlocked;
    if (unlocked && unlocked->file.st_size > SMALL_FILE && seconds_now() < unlocked->rest_until)
        return commit(db, status, err);
    return hl_database_end(db, status, err);
}
