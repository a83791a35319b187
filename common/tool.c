/* Spawns a program, and turns the way that it ended into a status. */
#include "common/tool.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *program_of(const char *const argv[])
{
    if (strcmp(*argv, HL_TOOL_ENV) == 0)
        while (strchr(*++argv, '='))
            continue;
    return *argv;
}

hl_status hl_tool_run(const char *const argv[], const char *folder, int log, hl_error *err)
{
    const char *program = program_of(argv);
    pid_t child = hl_spawn(&(hl_spawn_request){
        .argv = argv, .streams = (int[]){HL_DEV_NULL, log, log}, .folder = folder});
    if (child < 0)
        return hl_fail_errno(err, "cannot run %s", program);
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return hl_fail_errno(err, "cannot wait for %s", program);
    if (WIFSIGNALED(status))
        return hl_fail(err, "%s was killed by signal %d", program, WTERMSIG(status));
    if (WEXITSTATUS(status) != 0)
        return hl_fail(err, "%s failed with status %d", program, WEXITSTATUS(status));
    return HL_OK;
}

/* Warnings, such as Perl's about the locale, come before the answer. */
static hl_status read_answer(int output, const char *program, char *line, size_t size,
                             hl_error *err)
{
    char text[8192];
    ssize_t length = pread(output, text, sizeof text - 1, 0);
    while (length > 0 && text[length - 1] == '\n')
        length--;
    if (length <= 0)
        return hl_fail(err, "%s gave no answer", program);
    text[length] = '\0';
    const char *last = strrchr(text, '\n');
    last = last ? last + 1 : text;
    if (strlen(last) >= size)
        return hl_fail(err, "%s gave too long an answer", program);
    memcpy(line, last, strlen(last) + 1);
    return HL_OK;
}

hl_status hl_tool_ask(const char *const argv[], char *line, size_t size, hl_error *err)
{
    int output = memfd_create(argv[0], MFD_CLOEXEC);
    if (output < 0)
        return hl_fail_errno(err, "cannot run %s", argv[0]);
    hl_status status = hl_tool_run(argv, NULL, output, err);
    if (status == HL_OK)
        status = read_answer(output, argv[0], line, size, err);
    close(output);
    return status;
}
