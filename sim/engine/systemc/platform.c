/* Builds server.cpp, starts it, and talks to it. */
#include "sim/engine/systemc/platform.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/tool.h"

struct hl_platform {
    pid_t child; /* 0 if there is none */
    int socket;
    bool gone;
    int ending; /* as waitpid tells it */
};

static hl_status require_systemc(hl_error *err)
{
    const char *argv[] = {"c++",      "-std=gnu++17", "-E",        "-dM", "-xc++",
                          "-include", "systemc",      "/dev/null", NULL};
    if (hl_tool_run(argv, NULL, HL_DEV_NULL, err) == HL_OK)
        return HL_OK;
    return hl_fail(err, "the systemc engine needs SystemC; install the package libsystemc-dev");
}

const hl_rtl_recipe hl_platform_recipe = {
    .name = "systemc",
    .extension = "run",
    .top = "hl_block",
    .files = {"rtl/sources.f", "rtl/block.f", "cosim/harness.h", "systemc/device.h",
              "systemc/sc_block.h", "systemc/sc_rtl.h", "systemc/sc_rtl.vlt", "systemc/protocol.h",
              "systemc/server.cpp"},
    /* A Verilator built without SystemC insists on these, though only for its makefiles. */
    .settings = {"SYSTEMC_INCLUDE=/usr/include", "SYSTEMC_LIBDIR=/usr/lib"},
    .verilate = {"--sc", "-GAdapter=2", "sc_rtl.vlt"},
    .link = {"-lsystemc"},
    .require = require_systemc,
};

/* A saved copy of the child ends when it finds the socket closed. */
static void stop(hl_platform *platform)
{
    platform->gone = true;
    if (!platform->child)
        return;
    close(platform->socket);
    kill(platform->child, SIGKILL);
    while (waitpid(platform->child, &platform->ending, 0) < 0 && errno == EINTR)
        continue;
    platform->child = 0;
}

static void send_all(hl_platform *platform, const void *data, size_t size)
{
    for (size_t sent = 0; !platform->gone && sent < size;) {
        ssize_t more = send(platform->socket, (const char *)data + sent, size - sent, MSG_NOSIGNAL);
        if (more > 0)
            sent += (size_t)more;
        else if (errno != EINTR)
            stop(platform);
    }
}

static hl_platform_reply receive(hl_platform *platform)
{
    hl_platform_reply answer;
    for (size_t got = 0; !platform->gone && got < sizeof answer;) {
        ssize_t more = recv(platform->socket, (char *)&answer + got, sizeof answer - got, 0);
        if (more > 0)
            got += (size_t)more;
        else if (!more || errno != EINTR)
            stop(platform);
    }
    return platform->gone ? (hl_platform_reply){.refused = true} : answer;
}

static hl_status start(void *context, const char *path, hl_error *err)
{
    hl_platform *platform = context;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return hl_fail_errno(err, "cannot start SystemC");
    pid_t child =
        hl_spawn(&(hl_spawn_request){.argv = (const char *[]){path, NULL},
                                     .streams = (int[]){ends[1], HL_DEV_NULL, HL_DEV_NULL}});
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return hl_fail_errno(err, "cannot run %s", path);
    }
    *platform = (hl_platform){.child = child, .socket = ends[0]};
    receive(platform);
    return platform->gone ? hl_fail(err, "%s did not start; run it to see why", path) : HL_OK;
}

hl_status hl_platform_create(hl_platform **out, const hl_config *config, hl_notify *notify,
                             hl_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return hl_fail_memory(err);
    return hl_build_use(&hl_platform_recipe, config, start, *out, notify, err);
}

hl_status hl_platform_check(const hl_platform *platform, hl_error *err)
{
    if (!platform->gone)
        return HL_OK;
    if (WIFSIGNALED(platform->ending))
        return hl_fail(err, "the SystemC simulation was killed by signal %d",
                       WTERMSIG(platform->ending));
    return hl_fail(err, "the SystemC simulation ended early");
}

void hl_platform_send_branches(hl_platform *platform, const hl_harness_branch *branches,
                               size_t count)
{
    send_all(platform,
             &(hl_platform_request){.kind = HL_REQUEST_BRANCHES, .value = (uint32_t)count},
             sizeof(hl_platform_request));
    send_all(platform, branches, count * sizeof *branches);
}

hl_platform_reply hl_platform_ask(hl_platform *platform, hl_platform_request request)
{
    send_all(platform, &request, sizeof request);
    return receive(platform);
}

/* With the child gone all bits read as 1, as on many a real bus, which ends the driver's waits. */
static uint32_t read_register(void *platform, uint32_t offset)
{
    hl_platform_reply answer =
        hl_platform_ask(platform, (hl_platform_request){HL_REQUEST_READ, offset, 0});
    return answer.refused ? UINT32_MAX : answer.value;
}

static void write_register(void *platform, uint32_t offset, uint32_t value)
{
    hl_platform_ask(platform, (hl_platform_request){HL_REQUEST_WRITE, offset, value});
}

hl_block_bus hl_platform_bus(hl_platform *platform)
{
    return (hl_block_bus){read_register, write_register, platform};
}

void hl_platform_free(hl_platform *platform)
{
    if (platform)
        stop(platform);
    free(platform);
}
