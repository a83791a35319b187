/*
 * A read-only connection is not enough: it can still attach and make other files, VACUUM INTO one,
 * and change settings. So an authorizer checks each statement as well.
 */
#include "sim/study/user_query.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#include "common/array.h"

/* A pragma's argument is a new value, except in these, where it is what to look at. */
static bool only_reads(const char *pragma, const char *argument)
{
    static const char *const readers[] = {"table_info", "table_xinfo", "table_list", "index_list",
                                          "integrity_check"};
    for (size_t i = 0; i < HL_LENGTH(readers); i++)
        if (strcasecmp(pragma, readers[i]) == 0)
            return true;
    return !argument;
}

static int authorize(void *context, int action, const char *name, const char *argument,
                     const char *schema, const char *view)
{
    (void)context, (void)schema, (void)view;
    bool refused = action == SQLITE_ATTACH || action == SQLITE_TRANSACTION ||
                   action == SQLITE_SAVEPOINT ||
                   (action == SQLITE_PRAGMA && !only_reads(name, argument));
    return refused ? SQLITE_DENY : SQLITE_OK;
}

static hl_status refuse_writing(hl_error *err)
{
    return hl_misuse(err, "a query can only read");
}

static hl_status translate_error(hl_database *db, hl_error *err)
{
    int code = sqlite3_errcode(db->sql);
    if (code == SQLITE_AUTH || code == SQLITE_READONLY)
        return refuse_writing(err);
    if (code == SQLITE_ERROR)
        return hl_misuse(err, "SQL: %s", sqlite3_errmsg(db->sql));
    return hl_database_fail(db, err);
}

hl_status hl_query_prepare(hl_database *db, sqlite3_stmt **out, const char *sql, hl_error *err)
{
    sqlite3_set_authorizer(db->sql, authorize, NULL);
    if (sqlite3_prepare_v2(db->sql, sql, -1, out, &sql) != SQLITE_OK)
        return translate_error(db, err);
    if (!*out)
        return hl_misuse(err, "the query is empty");
    if (!sqlite3_stmt_readonly(*out))
        return refuse_writing(err);
    sqlite3_stmt *next;
    bool alone = sqlite3_prepare_v2(db->sql, sql, -1, &next, NULL) == SQLITE_OK && !next;
    sqlite3_finalize(next);
    return alone ? HL_OK : hl_misuse(err, "give one SQL statement at a time");
}

hl_status hl_query_step(hl_database *db, sqlite3_stmt *statement, hl_error *err)
{
    int code = sqlite3_step(statement);
    return code == SQLITE_ROW ? HL_OK : code == SQLITE_DONE ? HL_END : translate_error(db, err);
}
