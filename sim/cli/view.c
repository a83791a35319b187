/* hotloop view: serves the viewer on loopback, opens the browser, and waits to be stopped. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/spawn.h"
#include "sim/cli/commands.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/viewer.h"
#include "sim/viewer/server.h"

enum {
    MAX_LINK = 2048
};

static const char *browser_program(void)
{
    const char *chosen = getenv("BROWSER");
    if (chosen && *chosen)
        return chosen;
    return getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") ? "xdg-open" : NULL;
}

/* In a session of its own, so that it outlives the Ctrl-C that stops us. */
static bool open_browser(const char *url)
{
    const char *program = browser_program();
    sigset_t none;
    sigemptyset(&none);
    hl_spawn_request browser = {
        .argv = (const char *[]){program, url, NULL},
        .streams = (int[]){HL_DEV_NULL, HL_DEV_NULL, HL_DEV_NULL},
        .blocked = &none,
        .new_session = true,
    };
    return program && hl_spawn(&browser) > 0;
}

static void announce(const hl_server *server, const char *link, bool no_browser)
{
    char url[32 + MAX_LINK];
    snprintf(url, sizeof url, "http://127.0.0.1:%u/%s%s", hl_server_port(server),
             *link && *link != '#' ? "#" : "", link);
    puts(url);
    fflush(stdout);
    if (!no_browser && open_browser(url))
        cli_say("opening that address in your browser; Ctrl-C stops the viewer");
    else
        cli_say("open that address in a browser; Ctrl-C stops the viewer");
}

static hl_status serve(cli_viewer *shown, uint64_t port, const char *link, bool no_browser,
                       hl_error *err)
{
    if (strlen(link) > MAX_LINK)
        return hl_misuse(err, "--link: longer than %d bytes", MAX_LINK);
    if (port > UINT16_MAX)
        return hl_misuse(err, "--port: ports go up to %d", UINT16_MAX);
    sigset_t stops, before;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stops, &before);

    hl_server *server;
    HL_TRY(hl_server_start(&server, &shown->viewer, &shown->document, (uint16_t)port, err));
    announce(server, link, no_browser);
    int caught;
    sigwait(&stops, &caught);
    pthread_sigmask(SIG_SETMASK, &before, NULL); /* a second one need not wait for a long answer */
    hl_server_stop(server);
    return HL_OK;
}

static hl_status run(cli_call *call, hl_error *err)
{
    cli_viewer shown = {0};
    uint64_t port = 0;
    const char *link = "";
    bool no_browser = false;
    const cli_option options[] = {
        {"port", "N", "listen on this port; any free one unless given", cli_take_count, &port, 0},
        {"link", "HASH", "open at this link, as 'hotloop diagnose' gives it", cli_take_text, &link,
         0},
        {"no-browser", NULL, "only print the address", cli_take_flag, &no_browser, 0},
        CLI_VIEWER_OPTIONS(&shown),
        {0},
    };
    hl_status status = cli_viewer_open(&shown, call, options, err);
    if (status == HL_OK)
        status = serve(&shown, port, link, no_browser, err);
    return cli_viewer_close(&shown, status);
}

const cli_command cli_view_command = {
    .name = "view",
    .summary = "look at traces, thread runs and results in the browser",
    .operands = "FILE...",
    .about = "Serves traces, event files and results databases on this machine's loopback\n"
             "address, and opens the browser. It changes no file, and needs no network.",
    .example = "hotloop view gzip.hlt study.db --preset tiny",
    .operand_count = CLI_ANY_NUMBER,
    .run = run,
};
