/*
 * Opens results databases, and tells them from other files.
 *
 * They keep SQLite's rollback journal rather than a write-ahead log, so that one at rest is a
 * single file, which can be copied, or read in a folder that cannot be written.
 */
#include "sim/study/database.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/text.h"
#include "sim/study/database_schema.h"

enum {
    BUSY_TIMEOUT_MS = 10 * 60 * 1000, /* with another command's transaction */
    SMALLEST_FILE = 512,
};

/* SQLite gives names such as ":memory:" and "file:a" meanings of its own. */
static char *plain_name(const char *path)
{
    return hl_text_format("%s%s", *path == '/' ? "" : "./", path);
}

static hl_status refuse_foreign(const hl_database *db, hl_error *err)
{
    return hl_fail(err, "%s: not a hotloop results database", db->path);
}

static hl_status connect_to(hl_database *db, const char *name, int flags, hl_error *err)
{
    if (sqlite3_open_v2(name, &db->sql, flags, NULL) != SQLITE_OK) {
        errno = db->sql ? sqlite3_system_errno(db->sql) : ENOMEM;
        return hl_fail_errno(err, "%s: cannot open", db->path);
    }
    sqlite3_busy_timeout(db->sql, BUSY_TIMEOUT_MS);
    sqlite3_db_config(db->sql, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(db->sql, SQLITE_DBCONFIG_DQS_DML, 0, NULL); /* "typo" is no string */
    return HL_OK;
}

/* A writer that was killed leaves a journal, and nobody can read until it is rolled back. */
static void recover(hl_database *db, const char *name)
{
    static const char touch[] = "PRAGMA user_version";
    sqlite3_exec(db->sql, touch, NULL, NULL, NULL);
    if (sqlite3_extended_errcode(db->sql) != SQLITE_READONLY_ROLLBACK)
        return;
    sqlite3 *writer;
    if (sqlite3_open_v2(name, &writer, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK) {
        sqlite3_busy_timeout(writer, BUSY_TIMEOUT_MS);
        sqlite3_exec(writer, touch, NULL, NULL, NULL);
    }
    sqlite3_close(writer);
}

static hl_status connect_to_file(hl_database *db, int flags, hl_error *err)
{
    struct stat file;
    if (stat(db->path, &file) != 0) {
        if (!(flags & SQLITE_OPEN_CREATE))
            return hl_fail_errno(err, "%s: cannot open", db->path);
    } else if (!S_ISREG(file.st_mode) || (file.st_size && file.st_size < SMALLEST_FILE)) {
        return refuse_foreign(db, err); /* SQLite would overwrite a file of one byte */
    }
    char *name = plain_name(db->path);
    hl_status status = name ? connect_to(db, name, flags, err) : hl_fail_memory(err);
    if (status == HL_OK)
        recover(db, name);
    free(name);
    return status;
}

static hl_status identify(hl_database *db, bool *blank, hl_error *err)
{
    int64_t id, version, objects;
    HL_TRY(hl_database_number(db, &id, err, "PRAGMA application_id"));
    HL_TRY(hl_database_number(db, &version, err, "PRAGMA user_version"));
    if (id == HL_DATABASE_ID && version > HL_DATABASE_VERSION)
        return hl_fail(err, "%s: database version %lld needs a later hotloop; this one reads %d",
                       db->path, (long long)version, HL_DATABASE_VERSION);
    HL_TRY(hl_database_number(db, &objects, err, "SELECT count(*) FROM sqlite_master"));
    *blank = !id && !version && !objects;
    return *blank || id == HL_DATABASE_ID ? HL_OK : refuse_foreign(db, err);
}

static hl_status open_to_read(hl_database *db, hl_error *err)
{
    bool blank;
    HL_TRY(connect_to_file(db, SQLITE_OPEN_READONLY, err));
    HL_TRY(hl_database_run(db, err, "BEGIN"));
    HL_TRY(identify(db, &blank, err));
    HL_TRY(hl_database_run(db, err, "COMMIT"));
    return blank ? hl_fail(err, "%s: the file is empty", db->path) : HL_OK;
}

/* All in one transaction, since another command may be making the same file. */
static hl_status make_writable(hl_database *db, hl_error *err)
{
    bool blank = false;
    HL_TRY(hl_schema_connect(db, err));
    HL_TRY(hl_database_begin(db, err));
    hl_status status = identify(db, &blank, err);
    if (status == HL_OK && blank)
        status = hl_schema_create(db, err);
    if (status == HL_OK)
        status = hl_schema_update(db, err);
    return hl_database_end(db, status, err);
}

static hl_status open_to_write(hl_database *db, hl_error *err)
{
    HL_TRY(connect_to_file(db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, err));
    return make_writable(db, err);
}

static hl_status open_with(hl_status (*way)(hl_database *, hl_error *), hl_database *db,
                           const char *path, hl_error *err)
{
    *db = (hl_database){.path = strdup(path)};
    if (!db->path)
        return hl_fail_memory(err);
    hl_status status = way(db, err);
    if (status != HL_OK && db->sql && sqlite3_errcode(db->sql) == SQLITE_NOTADB)
        return refuse_foreign(db, err);
    return status;
}

static hl_status copy_in(hl_database *db, const char *schema, const char *path, hl_error *err)
{
    hl_database source;
    hl_status status = open_with(open_to_read, &source, path, err);
    if (status == HL_OK) {
        sqlite3_backup *backup = sqlite3_backup_init(db->sql, schema, source.sql, "main");
        int code = backup ? sqlite3_backup_step(backup, -1) : SQLITE_NOMEM;
        sqlite3_backup_finish(backup);
        if (code != SQLITE_DONE)
            status = hl_fail(err, "%s: %s", path, sqlite3_errstr(code));
    }
    hl_database_close(&source);
    return status;
}

static hl_status open_blank(hl_database *db, hl_error *err)
{
    HL_TRY(connect_to(db, "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, err));
    return make_writable(db, err);
}

static hl_status open_copy(hl_database *db, hl_error *err)
{
    HL_TRY(connect_to(db, "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, err));
    HL_TRY(copy_in(db, "main", db->path, err));
    return make_writable(db, err);
}

hl_status hl_database_open(hl_database *db, const char *path, hl_access access, hl_error *err)
{
    struct stat file;
    if (access != HL_DATABASE_SCRATCH)
        return open_with(access == HL_DATABASE_READ ? open_to_read : open_to_write, db, path, err);
    if (path && stat(path, &file) == 0 && file.st_size)
        return open_with(open_copy, db, path, err);
    return open_with(open_blank, db, path ? path : "the results", err);
}

static hl_status attach_file(hl_database *db, const char *path, hl_error *err)
{
    hl_database made;
    hl_status status = hl_database_open(&made, path, HL_DATABASE_WRITE, err);
    hl_database_close(&made);
    HL_TRY(status);
    char *name = plain_name(path);
    status = name ? hl_database_run(db, err, "ATTACH %Q AS other", name) : hl_fail_memory(err);
    free(name);
    return status;
}

hl_status hl_database_attach(hl_database *db, const char *path, hl_access access, hl_error *err)
{
    if (access == HL_DATABASE_WRITE)
        return attach_file(db, path, err);
    HL_TRY(hl_database_run(db, err, "ATTACH '' AS other"));
    return copy_in(db, "other", path, err);
}

void hl_database_detach(hl_database *db)
{
    sqlite3_exec(db->sql, "DETACH other", NULL, NULL, NULL);
}

void hl_database_close(hl_database *db)
{
    sqlite3_close(db->sql);
    free(db->path);
    *db = (hl_database){0};
}
