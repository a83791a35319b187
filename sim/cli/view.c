/* hotloop view: serves the viewer on loopback, opens the browser, and waits to be stopped. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/output.h"
#include "common/scratch.h"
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

static hl_status write_redirect(const char *path, const char *url, hl_error *err)
{
    hl_output page;
    HL_TRY(hl_output_open(&page, path, err));
    fputs("<!doctype html>\n<meta charset=\"utf-8\">\n<title>hotloop</title>\n"
          "<meta http-equiv=\"refresh\" content=\"0;url=",
          page.stream);
    for (; *url; url++) {
        if (strchr("&\"", *url))
            fprintf(page.stream, "&#%d;", *url);
        else
            fputc(*url, page.stream);
    }
    fputs("\">\n", page.stream);
    return hl_output_commit(&page, err);
}

/*
 * Every user can read a command line, so the browser is given a page in a private folder, which
 * leads on to the address. It runs in a session of its own, to outlive the Ctrl-C that stops us.
 */
static hl_status open_browser(const char *program, const char *url, char folder[PATH_MAX],
                              hl_error *err)
{
    char page[PATH_MAX];
    HL_TRY(hl_scratch_make(folder, err));
    HL_TRY(hl_path_join(page, folder, "viewer.html", err));
    HL_TRY(write_redirect(page, url, err));
    sigset_t none;
    sigemptyset(&none);
    hl_spawn_request browser = {
        .argv = (const char *[]){program, page, NULL},
        .streams = (int[]){HL_DEV_NULL, HL_DEV_NULL, HL_DEV_NULL},
        .blocked = &none,
        .new_session = true,
    };
    return hl_spawn(&browser) > 0 ? HL_OK : hl_fail_errno(err, "cannot run %s", program);
}

/* `browser` may be NULL. The caller removes `folder`. */
static void announce(const char *url, const char *browser, char folder[PATH_MAX])
{
    puts(url);
    fflush(stdout);
    hl_error why;
    if (browser && open_browser(browser, url, folder, &why) == HL_OK) {
        cli_say("opening that address in your browser; Ctrl-C stops the viewer");
        return;
    }
    if (browser)
        cli_say("%s", why.message);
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
    char folder[PATH_MAX] = "", *url = hl_server_address(server, link);
    hl_status status = url ? HL_OK : hl_fail_memory(err);
    if (url) {
        announce(url, no_browser ? NULL : browser_program(), folder);
        sigwait(&stops, &(int){0});
    }
    free(url);
    hl_scratch_remove(folder);
    pthread_sigmask(SIG_SETMASK, &before, NULL); /* a second one need not wait for a long answer */
    hl_server_stop(server);
    return status;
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
    .summary = "look at traces, thread runs, results and dumps in the browser",
    .operands = "FILE...",
    .about = "Serves traces, event files, results databases and table dumps on this machine's\n"
             "loopback address, and opens the browser. It changes no file, and needs no network.",
    .example = "hotloop view gzip.hlt study.db --preset tiny",
    .operand_count = CLI_ANY_NUMBER,
    .run = run,
};
