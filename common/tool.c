/* Spawns a program, and turns the way that it ended into a status. */
#include "common/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns an error number, as posix_spawn does. */
static int spawn(pid_t *child, const char *const argv[], const char *folder, int log)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO);
    if (!error)
        error = posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
    if (!error)
        error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!error && folder)
        error = posix_spawn_file_actions_addchdir_np(&actions, folder);
    if (!error)
        error = posix_spawnp(child, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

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
    pid_t child;
    int status;
    int error = spawn(&child, argv, folder, log);
    if (error) {
        errno = error;
        return hl_fail_errno(err, "cannot run %s", program);
    }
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
