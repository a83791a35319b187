/*
 * Opens results databases, and tells them from other files.
 *
 * They keep SQLite's rollback journal rather than a write-ahead log, so that one at rest is a
 * single file, which can be copied, or read in a folder that cannot be written.
 *
 * Only a writer rolls a journal back. Where hosts do not share locks, a reader cannot tell a killed
 * writer's journal from a running one's.
 */
#include "sim/study/database.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/text.h"
#include "sim/study/database_file.h"
#include "sim/study/database_schema.h"

#define NO_FILE "the results" /* in messages */

enum {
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

static void configure(hl_database *db)
{
    sqlite3_busy_timeout(db->sql, HL_DATABASE_TIMEOUT_MS);
    sqlite3_db_config(db->sql, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(db->sql, SQLITE_DBCONFIG_DQS_DML, 0, NULL); /* "typo" is no string */
}

/* In place of any connection so far. */
static hl_status connect_to(hl_database *db, const char *name, int flags, hl_error *err)
{
    sqlite3_close(db->sql);
    if (sqlite3_open_v2(name, &db->sql, flags, NULL) != SQLITE_OK) {
        errno = db->sql ? sqlite3_system_errno(db->sql) : ENOMEM;
        return hl_fail_errno(err, "%s: cannot open", db->path);
    }
    configure(db);
    return HL_OK;
}

static hl_status check_file(const hl_database *db, bool must_exist, hl_error *err)
{
    struct stat file;
    if (stat(db->path, &file) != 0)
        return must_exist ? hl_fail_errno(err, "%s: cannot open", db->path) : HL_OK;
    if (!S_ISREG(file.st_mode) || (file.st_size && file.st_size < SMALLEST_FILE))
        return refuse_foreign(db, err); /* SQLite would overwrite a file of one byte */
    return HL_OK;
}

/* It will hold command lines. SQLite reports a failure, and gives its journals the same mode. */
static void create_private(const char *path)
{
    int file = access(path, F_OK) != 0 ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (file >= 0)
        close(file);
}

static hl_status connect_to_file(hl_database *db, int flags, hl_error *err)
{
    HL_TRY(check_file(db, !(flags & SQLITE_OPEN_CREATE), err));
    if (flags & SQLITE_OPEN_CREATE)
        create_private(db->path);
    char *name = plain_name(db->path);
    hl_status status = name ? connect_to(db, name, flags, err) : hl_fail_memory(err);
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

static hl_status check_readable(hl_database *db, hl_error *err)
{
    bool blank;
    HL_TRY(hl_database_run(db, err, "BEGIN"));
    HL_TRY(identify(db, &blank, err));
    HL_TRY(hl_database_run(db, err, "COMMIT"));
    return blank ? hl_fail(err, "%s: the file is empty", db->path) : HL_OK;
}

static hl_status open_snapshot(hl_database *db, hl_error *err)
{
    HL_TRY(check_file(db, true, err));
    sqlite3 *snapshot;
    hl_status status = hl_database_file_snapshot(&snapshot, db->path, err);
    db->sql = snapshot;
    HL_TRY(status);
    configure(db);
    return check_readable(db, err);
}

static hl_status open_to_read(hl_database *db, hl_error *err)
{
    HL_TRY(check_file(db, true, err));
    if (!hl_database_file_has_locks(db->path) || hl_database_file_has_journal(db->path))
        return open_snapshot(db, err);
    HL_TRY(connect_to_file(db, SQLITE_OPEN_READONLY, err));
    return check_readable(db, err);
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

static hl_status open_blank(hl_database *db, hl_error *err)
{
    HL_TRY(connect_to(db, "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, err));
    return make_writable(db, err);
}

/* From the file at `path`, or from a database without rows if that is NULL. */
static hl_status copy_in(hl_database *db, const char *schema, const char *path, hl_error *err)
{
    hl_database source;
    hl_status status = path ? open_with(open_snapshot, &source, path, err)
                            : open_with(open_blank, &source, NO_FILE, err);
    if (status == HL_OK) {
        sqlite3_backup *backup = sqlite3_backup_init(db->sql, schema, source.sql, "main");
        int code = backup ? sqlite3_backup_step(backup, -1) : SQLITE_NOMEM;
        sqlite3_backup_finish(backup);
        if (code != SQLITE_DONE)
            status = hl_fail(err, "%s: %s", source.path, sqlite3_errstr(code));
    }
    hl_database_close(&source);
    return status;
}

static hl_status open_copy(hl_database *db, hl_error *err)
{
    HL_TRY(connect_to(db, "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, err));
    HL_TRY(copy_in(db, "main", db->path, err));
    return make_writable(db, err);
}

static hl_status open_without_locks(hl_database *db, hl_error *err)
{
    db->unlocked = calloc(1, sizeof *db->unlocked);
    if (!db->unlocked)
        return hl_fail_memory(err);
    hl_database_file_roll_back(db->path);
    if (stat(db->path, &db->unlocked->file) != 0)
        return hl_fail_errno(err, "%s: cannot open", db->path);
    return db->unlocked->file.st_size ? open_copy(db, err) : open_blank(db, err);
}

static hl_status open_to_write(hl_database *db, hl_error *err)
{
    HL_TRY(connect_to_file(db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, err));
    return hl_database_file_has_locks(db->path) ? make_writable(db, err)
                                                : open_without_locks(db, err);
}

hl_status hl_database_open(hl_database *db, const char *path, hl_access access, hl_error *err)
{
    struct stat file;
    if (access == HL_DATABASE_SNAPSHOT)
        return open_with(open_snapshot, db, path, err);
    if (access != HL_DATABASE_SCRATCH)
        return open_with(access == HL_DATABASE_READ ? open_to_read : open_to_write, db, path, err);
    if (path && stat(path, &file) == 0 && file.st_size)
        return open_with(open_copy, db, path, err);
    return open_with(open_blank, db, path ? path : NO_FILE, err);
}

hl_status hl_database_attach(hl_database *db, const char *path, hl_error *err)
{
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
    free(db->unlocked);
    *db = (hl_database){0};
}
