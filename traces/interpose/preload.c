/* The library goes first, and whatever the user preloads follows it. */
#include "traces/interpose/preload.h"

#include <string.h>

#include "common/locate.h"
#include "traces/interpose/protocol.h"

hl_status hl_preload_start(hl_supervisor *supervisor, const char *const *command,
                           const char *socket_name, bool *has_mpi, hl_error *err)
{
    char program[PATH_MAX], library[PATH_MAX];
    HL_TRY(hl_locate_program(command[0], program, err));
    *has_mpi = hl_locate_resource("interpose/threads-mpi.so", library, err) == HL_OK;
    if (!*has_mpi && hl_locate_resource("interpose/threads.so", library, err) != HL_OK)
        return hl_fail(
            err, "the library that observes threads was not built; it needs x86-64 or AArch64");
    if (strpbrk(library, " :$"))
        HL_TRY(hl_supervisor_alias(supervisor, library, err));
    const hl_env_change env[] = {
        {"LD_PRELOAD", library, .prepend = true},
        /* Or ASan refuses to start after another library. */
        {"ASAN_OPTIONS", "verify_asan_link_order=0", .prepend = true},
        {HL_COLLECTOR_VARIABLE, socket_name, .prepend = false},
        {0},
    };
    hl_spawn_request request = {.argv = command, .env = env, .shell_fallback = true};
    return hl_supervisor_start(supervisor, request, command[0], err);
}
