/*
 * A snapshot copies the file, then its journal, and then checks that the file has not changed. The
 * two copies are therefore what a crash at that moment would have left, and SQLite recovers from
 * that.
 */
#include "sim/study/database_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/output.h"
#include "common/scratch.h"

#define JOURNAL "-journal"
#define NO_LOCKS "unix-none" /* one of SQLite's file systems */

enum {
    BLOCK = 1 << 15,
    RETRY_MS = 100,
};

bool hl_database_file_has_locks(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return true; /* for SQLite to report */
    bool has = fcntl64(file, F_GETLK, &(struct flock64){.l_type = F_RDLCK}) == 0;
    close(file);
    return has;
}

typedef struct file_names {
    char file[PATH_MAX], journal[PATH_MAX + sizeof JOURNAL];
} file_names;

/* As in SQLite, the journal lies beside the file itself, and not beside a link to it. */
static bool resolve(file_names *names, const char *path)
{
    return realpath(path, names->file) && stpcpy(stpcpy(names->journal, names->file), JOURNAL);
}

bool hl_database_file_has_journal(const char *path)
{
    file_names names;
    return resolve(&names, path) && access(names.journal, F_OK) == 0;
}

void hl_database_file_roll_back(const char *path)
{
    file_names names;
    sqlite3 *writer = NULL;
    if (resolve(&names, path) &&
        sqlite3_open_v2(names.file, &writer, SQLITE_OPEN_READWRITE, NO_LOCKS) == SQLITE_OK)
        sqlite3_exec(writer, "PRAGMA user_version", NULL, NULL, NULL);
    sqlite3_close(writer);
}

/* On failure errno says why. */
static bool copy_file(const char *from, const char *to)
{
    FILE *source = fopen(from, "rbe"), *copy = source ? fopen(to, "wbe") : NULL;
    char block[BLOCK];
    while (copy && !feof(source) && !ferror(source) && !ferror(copy))
        fwrite(block, 1, fread(block, 1, sizeof block, source), copy);
    bool whole = copy && !ferror(source) && !ferror(copy);
    whole &= !copy || fclose(copy) == 0;
    int cause = errno;
    if (source)
        fclose(source);
    errno = cause;
    return whole;
}

static bool are_equal(const char *path, const char *other_path)
{
    FILE *one = fopen(path, "rbe"), *other = fopen(other_path, "rbe");
    char a[BLOCK], b[BLOCK];
    bool equal = one && other;
    for (size_t size = BLOCK; equal && size == BLOCK;) {
        size = fread(a, 1, BLOCK, one);
        equal = fread(b, 1, BLOCK, other) == size && memcmp(a, b, size) == 0;
    }
    if (one)
        fclose(one);
    if (other)
        fclose(other);
    return equal;
}

/* NFS says ESTALE of a file that another host has just removed or replaced. */
static hl_status copy_at_rest(const char *path, const file_names *copy, hl_error *err)
{
    file_names source;
    if (!resolve(&source, path) || access(source.file, R_OK) != 0)
        return hl_fail_errno(err, "%s: cannot open", path);
    for (int waited = 0; waited < HL_DATABASE_TIMEOUT_MS; waited += sqlite3_sleep(RETRY_MS)) {
        unlink(copy->journal);
        bool copied = copy_file(source.file, copy->file) &&
                      (copy_file(source.journal, copy->journal) || errno == ENOENT);
        if (!copied && errno != ESTALE)
            return hl_fail_errno(err, "cannot copy %s to %s", path, copy->file);
        if (copied && are_equal(source.file, copy->file))
            return HL_OK;
    }
    return hl_fail(err, "%s: another command never stops writing to it", path);
}

static hl_status snapshot_in(const char *folder, sqlite3 **out, const char *path, hl_error *err)
{
    file_names copy;
    HL_TRY(hl_path_join(copy.file, folder, "db", err));
    HL_TRY(hl_path_join(copy.journal, folder, "db" JOURNAL, err));
    HL_TRY(copy_at_rest(path, &copy, err));
    hl_database_file_roll_back(copy.file);
    int code = sqlite3_open_v2(copy.file, out, SQLITE_OPEN_READONLY, NO_LOCKS);
    return code == SQLITE_OK ? HL_OK : hl_fail(err, "%s: %s", path, sqlite3_errstr(code));
}

hl_status hl_database_file_snapshot(sqlite3 **out, const char *path, hl_error *err)
{
    char folder[PATH_MAX];
    *out = NULL;
    HL_TRY(hl_scratch_make(folder, err));
    hl_status status = snapshot_in(folder, out, path, err);
    hl_scratch_remove(folder); /* the connection keeps its file open */
    return status;
}

static bool is_unchanged(const char *path, const struct stat *seen)
{
    struct stat now;
    return stat(path, &now) == 0 && now.st_ino == seen->st_ino &&
           now.st_mtim.tv_sec == seen->st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == seen->st_mtim.tv_nsec;
}

static hl_status write_schema(const hl_output *output, sqlite3 *sql, const char *schema,
                              hl_error *err)
{
    sqlite3_int64 size;
    unsigned char *bytes = sqlite3_serialize(sql, schema, &size, 0);
    if (!bytes)
        return hl_fail_memory(err);
    bool written = fwrite(bytes, 1, (size_t)size, output->stream) == (size_t)size &&
                   fflush(output->stream) == 0 && fsync(fileno(output->stream)) == 0;
    hl_status status = written ? HL_OK : hl_fail_errno(err, "cannot write %s", output->path);
    sqlite3_free(bytes);
    return status;
}

hl_status hl_database_file_replace(const char *path, sqlite3 *sql, const char *schema,
                                   struct stat *seen, hl_error *err)
{
    hl_output output;
    HL_TRY(hl_output_open_as(&output, path, HL_INPUT_DATABASE, err));
    hl_status status = write_schema(&output, sql, schema, err);
    if (status == HL_OK && seen && !is_unchanged(path, seen))
        status = hl_fail(err,
                         "%s: another command has written to it, and its file system has no locks; "
                         "give each command a file of its own, and merge them",
                         path);
    if (status != HL_OK) {
        hl_output_discard(&output);
        return status;
    }
    HL_TRY(hl_output_commit(&output, err));
    return !seen || stat(path, seen) == 0 ? HL_OK : hl_fail_errno(err, "%s", path);
}
