/* Tools see only relative names, so no path of the user's ever reaches a script. */
#include "sim/hardware/workdir.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/cleanup.h"
#include "common/tool.h"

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

hl_status hl_workdir_open(hl_workdir *workdir, const hl_folder *files, hl_error *err)
{
    workdir->kept = false;
    HL_TRY(hl_scratch_make(workdir->path, err));
    return hl_folder_write(files, workdir->path, err);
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

static hl_status check_stop(const hl_workdir *workdir, hl_error *err)
{
    return workdir->stop && *workdir->stop ? hl_fail(err, "interrupted") : HL_OK;
}

hl_status hl_workdir_run(hl_workdir *workdir, const char *const argv[], const char *log,
                         hl_error *err)
{
    char path[PATH_MAX];
    HL_TRY(check_stop(workdir, err));
    HL_TRY(hl_path_join(path, workdir->path, log, err));
    int output = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (output < 0)
        return hl_fail_errno(err, "%s", path);
    hl_error cause;
    hl_status status = hl_tool_run(argv, workdir->path, output, &cause);
    close(output);
    HL_TRY(check_stop(workdir, err));
    if (status == HL_OK)
        return HL_OK;
    workdir->kept = true;
    hl_cleanup_forget(workdir->path);
    if (strcmp(argv[0], "env") == 0)
        hl_error_set(&cause, "%s failed", argv[2]);
    return explain(path, &cause, err);
}

hl_status hl_workdir_collect(const hl_workdir *workdir, const char *name, hl_folder *files,
                             const char *as, hl_error *err)
{
    char path[PATH_MAX];
    HL_TRY(hl_path_join(path, workdir->path, name, err));
    return hl_folder_read(files, as, path, err);
}

void hl_workdir_close(hl_workdir *workdir)
{
    if (!workdir->kept)
        hl_scratch_remove(workdir->path);
    workdir->path[0] = '\0';
}
