/* Tools see only relative names, so no path of the user's ever reaches a script. */
#include "sim/hardware/scratch.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/tool.h"
#include "sim/engine/rtl_cache.h"

hl_status hl_tool_version(hl_version *version, const char *program, hl_error *err)
{
    char line[512];
    HL_TRY(hl_tool_ask((const char *[]){program, "--version", NULL}, line, sizeof line, err));
    const char *number = line + strcspn(line, " "); /* the program's name may hold digits */
    number += strcspn(number, "0123456789");
    if (!*number)
        number = line;
    snprintf(version->text, sizeof version->text, "%.*s", (int)strcspn(number, " )"), number);
    return HL_OK;
}

hl_status hl_scratch_open(hl_scratch *scratch, const hl_folder *files, hl_error *err)
{
    const char *place = getenv("TMPDIR");
    place = place && *place == '/' ? place : "/tmp";
    scratch->kept = false;
    hl_status status = hl_cache_join(scratch->path, place, "hotloop-XXXXXX", err);
    if (status == HL_OK && !mkdtemp(scratch->path))
        status = hl_fail_errno(err, "cannot work in %s (TMPDIR picks the folder)", place);
    if (status == HL_OK)
        return hl_folder_write(files, scratch->path, err);
    scratch->path[0] = '\0';
    return status;
}

/* Yosys and nextpnr say "ERROR: ", Verilator "%Error: ", and a testbench "FAIL: ". */
static hl_status explain(const char *log, const hl_error *cause, hl_error *err)
{
    static const char *const marks[] = {"FAIL: ", "ERROR: ", "%Error: "};
    hl_file file;
    HL_TRY(hl_file_read(&file, log, err));
    const char *line = NULL;
    for (size_t i = 0; i < HL_LENGTH(marks) && !line; i++)
        if ((line = strstr(file.bytes, marks[i])))
            line += strlen(marks[i]);
    if (line)
        hl_error_set(err, "%s: %.*s; see %s", cause->message, (int)strcspn(line, "\n"), line, log);
    else
        hl_error_set(err, "%s; see %s", cause->message, log);
    free(file.bytes);
    return HL_FAILED;
}

static hl_status check_stop(const hl_scratch *scratch, hl_error *err)
{
    return scratch->stop && *scratch->stop ? hl_fail(err, "interrupted") : HL_OK;
}

hl_status hl_scratch_run(hl_scratch *scratch, const char *const argv[], const char *log,
                         hl_error *err)
{
    char path[PATH_MAX];
    HL_TRY(check_stop(scratch, err));
    HL_TRY(hl_cache_join(path, scratch->path, log, err));
    int output = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (output < 0)
        return hl_fail_errno(err, "%s", path);
    hl_error cause;
    hl_status status = hl_tool_run(argv, scratch->path, output, &cause);
    close(output);
    HL_TRY(check_stop(scratch, err));
    if (status == HL_OK)
        return HL_OK;
    scratch->kept = true;
    if (strcmp(argv[0], "env") == 0)
        hl_error_set(&cause, "%s failed", argv[2]);
    return explain(path, &cause, err);
}

hl_status hl_scratch_collect(const hl_scratch *scratch, const char *name, hl_folder *files,
                             const char *as, hl_error *err)
{
    char path[PATH_MAX];
    HL_TRY(hl_cache_join(path, scratch->path, name, err));
    return hl_folder_read(files, as, path, err);
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void hl_scratch_close(hl_scratch *scratch)
{
    if (scratch->path[0] && !scratch->kept)
        nftw(scratch->path, remove_one, 8, FTW_DEPTH | FTW_PHYS);
    scratch->path[0] = '\0';
}
