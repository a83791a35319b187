/* A program's ELF header chooses its recorder. A command that is qemu-system stands for firmware.
 */
#include "traces/recorder/launch.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <unistd.h>

#include "common/locate.h"
#include "traces/isa/host.h"
#include "traces/recorder/qemu_launch.h"
#include "traces/recorder/valgrind_launch.h"

static bool is_foreign(const char *program)
{
    const hl_foreign_machine *machine = hl_foreign_machine_of(program);
    return machine && machine->elf_machine != HL_HOST_ELF_MACHINE;
}

/* Newer QEMUs let the kernel place a program. Its addresses, and so its paths' ids, should repeat.
 */
static void fix_addresses(void)
{
    const unsigned long only_ask = 0xffffffff;
    personality((unsigned long)personality(only_ask) | ADDR_NO_RANDOMIZE);
}

/* The tool needs a short name for the library, so it always gets an alias. */
static hl_status find_sync_library(hl_supervisor *supervisor, char path[PATH_MAX], hl_error *err)
{
    if (hl_locate_resource("interpose/sync.so", path, err) != HL_OK)
        return hl_fail(err, "the library for --sync was not built; install valgrind and run make");
    return hl_supervisor_alias(supervisor, path, err);
}

static hl_status build_command(hl_command_line *line, hl_supervisor *supervisor,
                               const hl_record_request *request, const char *socket_name,
                               hl_error *err)
{
    char program[PATH_MAX], library[PATH_MAX];
    const char *name = request->command[0];
    const hl_foreign_machine *system = hl_qemu_system_of(name);
    HL_TRY(system && !strchr(name, '/') ? hl_locate_tool(name, system->system_package, program, err)
                                        : hl_locate_program(name, program, err));
    if (system)
        return hl_qemu_command_for_firmware(line, request, program, socket_name, err);
    if (is_foreign(program)) {
        fix_addresses();
        return hl_qemu_command_for_program(line, request, program, socket_name, err);
    }
    if (hl_qemu_user_of(name))
        request->on_note(request->context, "note: this records QEMU itself; to record the program "
                                           "that it runs, give only that, and -L as --sysroot");
    if (request->sync)
        HL_TRY(find_sync_library(supervisor, library, err));
    return hl_valgrind_command(line, request, program, socket_name, request->sync ? library : NULL,
                               err);
}

hl_status hl_launch(hl_supervisor *supervisor, const hl_record_request *request,
                    const char *socket_name, const char **recorder, hl_error *err)
{
    hl_command_line line = {0};
    hl_status status = build_command(&line, supervisor, request, socket_name, err);
    if (status == HL_OK && line.out_of_memory)
        status = hl_fail_memory(err);
    hl_spawn_request command = {
        .argv = (const char *const *)line.words.items, .env = line.env, .exit_127 = true};
    if (status == HL_OK)
        status = hl_supervisor_start(supervisor, command, line.recorder, err);
    *recorder = line.recorder;
    hl_command_line_free(&line);
    return status;
}

/* The path is put back as it was, in its place among the variables. */
static hl_status build_follower(hl_command_line *line, const hl_record_request *request,
                                const char *program, const char *search_path,
                                const char *socket_name, hl_error *err)
{
    const char *own_path = getenv("PATH");
    setenv("PATH", search_path, true);
    hl_status status = is_foreign(program)
                           ? hl_qemu_command_for_program(line, request, program, socket_name, err)
                           : hl_valgrind_command(line, request, program, socket_name, NULL, err);
    if (own_path)
        setenv("PATH", own_path, true);
    else
        unsetenv("PATH");
    return status == HL_OK && line->out_of_memory ? hl_fail_memory(err) : status;
}

hl_status hl_launch_follow(const hl_record_request *request, const char *program,
                           const char *search_path, const char *socket_name, hl_error *err)
{
    hl_command_line line = {0};
    hl_status status = build_follower(&line, request, program, search_path, socket_name, err);
    if (status == HL_OK) {
        for (const hl_env_change *change = line.env; change->name; change++)
            if (change->value)
                setenv(change->name, change->value, true);
        execv(line.words.items[0], line.words.items);
        status = hl_fail_errno(err, "cannot start %s", line.recorder);
    } else {
        execv(program, (char *const *)request->command);
    }
    hl_command_line_free(&line);
    return status;
}
