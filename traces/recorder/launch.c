/* Checks first what Valgrind would report badly or too late, then builds its command line. */
#include "traces/recorder/launch.h"

#include <elf.h>

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/locate.h"
#include "traces/recorder/link.h"

typedef struct paths {
    char program[PATH_MAX], valgrind[PATH_MAX], tools[PATH_MAX];
} paths;

/* Debian's `valgrind` is a script that changes the environment and then runs valgrind.bin. */
static hl_status find_valgrind(char path[PATH_MAX], hl_error *err)
{
    HL_TRY(hl_locate_tool("valgrind", "valgrind", path, err));
    size_t length = strlen(path);
    if (snprintf(path + length, PATH_MAX - length, ".bin") != 4 || access(path, X_OK) != 0)
        path[length] = '\0';
    return HL_OK;
}

static hl_status find_tool(const char *platform, const char *remedy, hl_error *err)
{
    char name[64];
    char path[PATH_MAX];
    snprintf(name, sizeof name, "recorder/" HL_TOOL_NAME "-%s-linux", platform);
    if (hl_locate_resource(name, path, err) != HL_OK)
        return hl_fail(err, "the recorder for %s was not built; %s", platform, remedy);
    return HL_OK;
}

static hl_status check_interpreter(const char *path, char *line, hl_error *err)
{
    line += strspn(line, " \t");
    line[strcspn(line, " \t\n")] = '\0';
    if (*line && access(line, X_OK) != 0)
        return hl_fail_errno(err, "%s: its interpreter '%s'", path, line);
    return HL_OK;
}

static hl_status check_program(const char *path, hl_error *err)
{
    union {
        Elf32_Ehdr elf; /* the fields used here lie alike in both classes */
        char text[256];
    } start = {0};
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool readable =
        fd >= 0 && fstat(fd, &status) == 0 && read(fd, &start, sizeof start.text - 1) >= 0;
    if (fd >= 0)
        close(fd);
    if (!readable)
        return hl_fail_errno(err, "cannot read %s", path);
    if (status.st_mode & (S_ISUID | S_ISGID))
        return hl_fail(err, "%s is set-uid or set-gid, which Valgrind cannot run; copy it", path);
    if (strncmp(start.text, "#!", 2) == 0)
        HL_TRY(check_interpreter(path, start.text + 2, err));

    bool is_elf = memcmp(start.text, ELFMAG, SELFMAG) == 0;
    if (is_elf && start.elf.e_machine == EM_386)
        return find_tool("x86", "install gcc-multilib and run make", err);
    if (is_elf && start.elf.e_machine != EM_X86_64)
        return hl_fail(err, "%s is not an x86 program; 'hotloop import' reads emulators' logs",
                       path);
    return find_tool("amd64", "install valgrind and run make", err);
}

static hl_status find_paths(const char *program, paths *found, hl_error *err)
{
    HL_TRY(hl_locate_program(program, found->program, err));
    HL_TRY(find_valgrind(found->valgrind, err));
    HL_TRY(check_program(found->program, err));
    return hl_locate_resource("recorder", found->tools, err);
}

typedef HL_ARRAY(const char *) words;

static bool append(words *line, const char *const *list)
{
    for (; list && *list; list++)
        if (!hl_array_push(line, *list))
            return false;
    return true;
}

static bool build_command(words *line, const hl_record_request *request, const paths *found,
                          const char *socket_option, const char *sync_option)
{
    const char *const ours[] = {
        found->valgrind,
        "--command-line-only=yes", /* neither ~/.valgrindrc nor VALGRIND_OPTS */
        "--tool=" HL_TOOL_NAME,    // NOLINT(bugprone-suspicious-missing-comma)
        "--quiet",
        "--vgdb=no",
        "--fair-sched=yes", /* or a thread that spins can starve the one that it waits for */
        "--max-threads=1024",
        "--sigill-diagnostics=no",
        socket_option,
        sync_option, /* may be NULL */
        NULL,
    };
    const char *const program[] = {"--", found->program, NULL};
    return append(line, ours) && append(line, request->valgrind_options) && append(line, program) &&
           append(line, request->command + 1) && hl_array_push(line, NULL);
}

/* Runs in the child. The tool's startup.c undoes these changes to the environment. */
static _Noreturn void become_valgrind(const words *line, const paths *found, const char *argv0,
                                      const hl_inheritance *inheritance)
{
    const char *own_lib = getenv("VALGRIND_LIB");
    if ((!own_lib || setenv(HL_SAVED_VALGRIND_LIB, own_lib, true) == 0) &&
        setenv("VALGRIND_LIB", found->tools, true) == 0 &&
        setenv(HL_SAVED_ARGV0, argv0, true) == 0 &&
        sigaction(SIGCHLD, &inheritance->on_child, NULL) == 0 &&
        sigprocmask(SIG_SETMASK, &inheritance->mask, NULL) == 0)
        execv(found->valgrind, (char *const *)line->items);
    _exit(127);
}

/*
 * The loader splits LD_PRELOAD at spaces and colons, and the tool needs a short name. So the
 * library goes by our descriptor for it.
 */
hl_status hl_launch_open_library(int *library, hl_error *err)
{
    char path[PATH_MAX];
    if (hl_locate_resource("interpose/sync.so", path, err) != HL_OK)
        return hl_fail(err, "the library for --sync was not built; install valgrind and run make");
    *library = open(path, O_RDONLY | O_CLOEXEC);
    return *library >= 0 ? HL_OK : hl_fail_errno(err, "cannot read %s", path);
}

hl_status hl_launch(const hl_record_request *request, const char *socket_name, int library,
                    const hl_inheritance *inheritance, pid_t *pid, hl_error *err)
{
    paths found;
    HL_TRY(find_paths(request->command[0], &found, err));
    char socket_option[sizeof HL_SOCKET_OPTION + HL_SOCKET_NAME_SIZE];
    snprintf(socket_option, sizeof socket_option, HL_SOCKET_OPTION "=%s", socket_name);
    char sync_option[64];
    snprintf(sync_option, sizeof sync_option, HL_SYNC_OPTION "=/proc/%d/fd/%d", getpid(), library);

    words line = {0};
    *pid = build_command(&line, request, &found, socket_option, library >= 0 ? sync_option : NULL)
               ? fork()
               : -1;
    if (*pid == 0)
        become_valgrind(&line, &found, request->command[0], inheritance);
    free(line.items);
    return *pid > 0 ? HL_OK : hl_fail_errno(err, "cannot start Valgrind");
}
