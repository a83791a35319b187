/* A command line is stored as words with spaces between them, and the first is the program. */
#include "sim/study/command_lines.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define PROGRAM "substr(command, 1, instr(command, ' '))"
#define ARGUMENTS "substr(command, instr(command, ' ') + 1)"
#define HAS_ARGUMENTS                                                                              \
    "instr(command, ' ') AND " ARGUMENTS " != '...' AND " ARGUMENTS " NOT GLOB '... (*)'"

/* False if the file stays open to others. A scratch copy has no file. */
static bool make_private(const hl_database *db)
{
    const char *path = db->unlocked ? db->path : sqlite3_db_filename(db->sql, "main");
    struct stat file;
    if (!path || !*path)
        return true;
    if (stat(path, &file) != 0 || file.st_mode & (S_IWGRP | S_IWOTH))
        return false;
    return !(file.st_mode & (S_IRGRP | S_IROTH)) || chmod(path, file.st_mode & S_IRWXU) == 0;
}

hl_status hl_command_line_admit(hl_database *db, json_t *row, const char *mark, hl_error *err)
{
    const char *command = json_string_value(json_object_get(row, "command"));
    if (!command || !strchr(command, ' ') || make_private(db))
        return HL_OK;
    char *text;
    hl_status status = hl_database_text(
        db, &text, err, "SELECT " PROGRAM " || %s FROM (SELECT %Q AS command)", mark, command);
    if (status == HL_OK && json_object_set_new(row, "command", json_string(text)) != 0)
        status = hl_fail_memory(err);
    free(text);
    return status;
}

hl_status hl_command_lines_admit_other(hl_database *db, const char *table, const char *mark,
                                       hl_error *err)
{
    int64_t count;
    HL_TRY(hl_database_number(db, &count, err, "SELECT count(*) FROM other.%s WHERE " HAS_ARGUMENTS,
                              table));
    if (!count || make_private(db))
        return HL_OK;
    return hl_database_run(db, err,
                           "UPDATE other.%s SET command = " PROGRAM " || %s WHERE " HAS_ARGUMENTS,
                           table, mark);
}
