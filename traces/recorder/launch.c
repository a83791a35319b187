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
#include "common/socket.h"
#include "traces/isa/host.h"
#include "traces/recorder/protocol.h"
#include "traces/recorder/sanitizers.h"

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
    if (is_elf && start.elf.e_machine == EM_386 && HL_HOST_ELF_MACHINE == EM_X86_64)
        return find_tool("x86", "install gcc-multilib and run make", err);
    if (HL_HOST_ELF_MACHINE == EM_NONE)
        return hl_fail(err, "a machine's own programs can be recorded only on x86-64 and AArch64");
    if (is_elf && start.elf.e_machine != HL_HOST_ELF_MACHINE)
        return hl_fail(err, "%s is not an %s program; 'hotloop import' reads emulators' logs", path,
                       HL_HOST_ELF_MACHINE == EM_X86_64 ? "x86" : "AArch64");
    return find_tool(HL_HOST_VALGRIND, "install valgrind and run make", err);
}

static hl_status find_paths(const char *program, paths *found, hl_error *err)
{
    HL_TRY(hl_locate_program(program, found->program, err));
    HL_TRY(find_valgrind(found->valgrind, err));
    HL_TRY(check_program(found->program, err));
    HL_TRY(hl_sanitizers_refuse(found->program, program, err));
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

/* The tool needs a short name for the library, so it always gets an alias. */
static hl_status find_sync_library(hl_supervisor *supervisor, char path[PATH_MAX], hl_error *err)
{
    if (hl_locate_resource("interpose/sync.so", path, err) != HL_OK)
        return hl_fail(err, "the library for --sync was not built; install valgrind and run make");
    return hl_supervisor_alias(supervisor, path, err);
}

hl_status hl_launch(hl_supervisor *supervisor, const hl_record_request *request,
                    const char *socket_name, hl_error *err)
{
    char sync_option[sizeof HL_SYNC_OPTION + PATH_MAX] = HL_SYNC_OPTION "=";
    if (request->sync)
        HL_TRY(find_sync_library(supervisor, sync_option + sizeof HL_SYNC_OPTION, err));
    paths found;
    HL_TRY(find_paths(request->command[0], &found, err));
    char socket_option[sizeof HL_SOCKET_OPTION + HL_SOCKET_NAME_SIZE];
    snprintf(socket_option, sizeof socket_option, HL_SOCKET_OPTION "=%s", socket_name);
    const hl_env_change env[] = {
        /* the tool's startup.c undoes these */
        {.name = HL_SAVED_VALGRIND_LIB, .value = getenv("VALGRIND_LIB")},
        {.name = "VALGRIND_LIB", .value = found.tools},
        {.name = HL_SAVED_ARGV0, .value = request->command[0]},
        {0},
    };
    words line = {0};
    bool built =
        build_command(&line, request, &found, socket_option, request->sync ? sync_option : NULL);
    hl_spawn_request valgrind = {.argv = line.items, .env = env, .exit_127 = true};
    hl_status status =
        built ? hl_supervisor_start(supervisor, valgrind, "Valgrind", err) : hl_fail_memory(err);
    free(line.items);
    return status;
}
