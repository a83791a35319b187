/* Checks first what Valgrind would report badly or too late. */
#include "traces/recorder/valgrind_launch.h"

#include <elf.h>

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/locate.h"
#include "traces/isa/host.h"
#include "traces/recorder/protocol.h"
#include "traces/recorder/sanitizers.h"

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
        return hl_fail(err,
                       "%s is for a machine that hotloop cannot record; it takes this machine's "
                       "programs, and little-endian Arm, AArch64 and RISC-V",
                       path);
    return find_tool(HL_HOST_VALGRIND, "install valgrind and run make", err);
}

static void add_options(hl_command_line *line, const char *socket_name, const char *sync_library)
{
    const char *const ours[] = {
        "--command-line-only=yes", /* neither ~/.valgrindrc nor VALGRIND_OPTS */
        "--tool=" HL_TOOL_NAME,    // NOLINT(bugprone-suspicious-missing-comma)
        "--quiet",
        "--vgdb=no",
        "--fair-sched=yes", /* or a thread that spins can starve the one that it waits for */
        "--max-threads=1024",
        "--sigill-diagnostics=no",
        NULL,
    };
    hl_command_line_add_all(line, ours);
    hl_command_line_add(line, HL_SOCKET_OPTION "=%s", socket_name);
    if (sync_library)
        hl_command_line_add(line, HL_SYNC_OPTION "=%s", sync_library);
}

hl_status hl_valgrind_command(hl_command_line *line, const hl_record_request *request,
                              const char *program, const char *socket_name,
                              const char *sync_library, hl_error *err)
{
    char valgrind[PATH_MAX];
    HL_TRY(find_valgrind(valgrind, err));
    HL_TRY(check_program(program, err));
    HL_TRY(hl_sanitizers_refuse(program, request->command[0], err));
    HL_TRY(hl_locate_resource("recorder", line->tools, err));

    /* The tool's startup.c undoes these. */
    line->env[0] = (hl_env_change){.name = HL_SAVED_VALGRIND_LIB, .value = getenv("VALGRIND_LIB")};
    line->env[1] = (hl_env_change){.name = "VALGRIND_LIB", .value = line->tools};
    line->env[2] = (hl_env_change){.name = HL_SAVED_ARGV0, .value = request->command[0]};
    line->recorder = "Valgrind";
    hl_command_line_add(line, "%s", valgrind);
    add_options(line, socket_name, sync_library);
    HL_TRY(hl_command_line_add_follower(line, HL_FOLLOW_OPTION, request, socket_name, err));
    hl_command_line_add_all(line, request->valgrind_options);
    hl_command_line_add_all(line, (const char *[]){"--", program, NULL});
    hl_command_line_add_all(line, request->command + 1);
    return HL_OK;
}
