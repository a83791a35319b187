/* The library goes first, and whatever the user preloads follows it. */
#include "traces/interpose/preload.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/locate.h"
#include "common/text.h"
#include "traces/interpose/protocol.h"

/* LD_PRELOAD has no quoting, so a path that would need it is given by way of our descriptor. */
static hl_status find_library(hl_preload *preload, char path[PATH_MAX], hl_error *err)
{
    preload->has_mpi = hl_locate_resource(HL_THREADS_MPI_LIBRARY, path, err) == HL_OK;
    if (!preload->has_mpi && hl_locate_resource(HL_THREADS_LIBRARY, path, err) != HL_OK)
        return hl_fail(err, "the library that observes threads was not built; it needs x86-64");
    if (!strpbrk(path, " :$"))
        return HL_OK;
    preload->library = open(path, O_RDONLY | O_CLOEXEC);
    if (preload->library < 0)
        return hl_fail_errno(err, "cannot read %s", path);
    snprintf(path, PATH_MAX, "/proc/%d/fd/%d", getpid(), preload->library);
    return HL_OK;
}

/* Returns only on failure. ASan would refuse to start after another library. */
static void become_program(const char *const *command, const char *library, const char *socket_name,
                           const hl_inheritance *inheritance)
{
    const char *others = getenv("LD_PRELOAD");
    const char *asan = getenv("ASAN_OPTIONS");
    char *preloads = hl_text_format("%s%s%s", library, others ? ":" : "", others ? others : "");
    char *options =
        hl_text_format("verify_asan_link_order=0%s%s", asan ? ":" : "", asan ? asan : "");
    if (preloads && options && setenv("LD_PRELOAD", preloads, true) == 0 &&
        setenv("ASAN_OPTIONS", options, true) == 0 &&
        setenv(HL_COLLECTOR_VARIABLE, socket_name, true) == 0 &&
        sigaction(SIGCHLD, &inheritance->on_child, NULL) == 0 &&
        sigprocmask(SIG_SETMASK, &inheritance->mask, NULL) == 0)
        execvp(command[0], (char *const *)command);
    free(preloads);
    free(options);
}

hl_status hl_preload_start(hl_preload *preload, const char *const *command, const char *socket_name,
                           const hl_inheritance *inheritance, hl_error *err)
{
    *preload = (hl_preload){.library = -1};
    char path[PATH_MAX];
    HL_TRY(hl_locate_program(command[0], path, err));
    HL_TRY(find_library(preload, path, err));
    int report[2]; /* carries errno if exec fails */
    if (pipe2(report, O_CLOEXEC) != 0)
        return hl_fail_errno(err, "cannot start %s", command[0]);
    pid_t child = fork();
    if (child == 0) {
        become_program(command, path, socket_name, inheritance);
        _exit(write(report[1], &errno, sizeof errno) > 0 ? 127 : 126);
    }
    int error = child < 0 ? errno : 0;
    close(report[1]);
    if (child > 0 && read(report[0], &error, sizeof error) > 0)
        waitpid(child, NULL, 0);
    close(report[0]);
    preload->program = error ? 0 : child;
    errno = error;
    return error ? hl_fail_errno(err, "cannot start %s", command[0]) : HL_OK;
}
