/* hotloop record: runs a program under Valgrind or QEMU. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/terminal.h"
#include "traces/events/process.h"
#include "traces/recorder/launch.h"
#include "traces/recorder/protocol.h"
#include "traces/recorder/record.h"

enum {
    SIGNALLED = 128,
    MAX_LISTED = 10
};

static void show_progress(void *quiet, uint64_t branches)
{
    if (!*(bool *)quiet)
        cli_progress("recording: %s", hl_counted(branches, "branch").text);
}

static void show_note(void *quiet, const char *line)
{
    (void)quiet;
    cli_say("%s", line);
}

/* Standard error is the program's own, so success goes unreported unless a person is watching. */
static void report(const hl_recording *recording, const char *stop_at, bool listing)
{
    size_t listed = 0;
    for (size_t i = 0; i < recording->traces.count; i++) {
        const hl_recorded_trace *trace = &recording->traces.items[i];
        char ending[128];
        hl_ending_describe(trace->ending, ending, sizeof ending);
        if (!hl_ending_is_complete(trace->ending))
            cli_say("warning: %s is incomplete: %s", trace->path, ending);
        for (uint32_t bit = 1; bit; bit <<= 1)
            if (trace->blind_spots & bit)
                cli_say("warning: %s: %s", trace->path, hl_blind_spot_text(bit));
        if (listing && listed++ < MAX_LISTED)
            cli_say("wrote %s: %s of %s", trace->path,
                    hl_counted(trace->length.branches, "branch").text, trace->program);
    }
    if (listed > MAX_LISTED)
        cli_say("and %zu more", listed - MAX_LISTED);
    if (stop_at && !recording->stop_entered)
        cli_say("warning: the window never reached a function '%s', so it did not stop there",
                stop_at);
    if (recording->unrecorded)
        cli_say("warning: the run is incomplete: %s could not be recorded (set-uid, or out of "
                "hotloop's reach)",
                hl_counted(recording->unrecorded, "process").text);
    if (recording->leftover)
        cli_say("warning: %s is not from this run, and was left as it is", recording->leftover);
}

static hl_status record(cli_call *call, hl_record_request *request, bool quiet, hl_error *err)
{
    if (!request->output)
        return hl_misuse(err, "name the trace to write: hotloop record -o TRACE -- PROGRAM");
    if (request->then_kill && !request->window.count && !request->window.stop_at)
        return hl_misuse(err, "--then-kill needs --count or --stop-at, to say when");
    request->command = call->operands;
    request->on_progress = show_progress;
    request->on_note = show_note;
    request->context = &quiet;

    hl_recording recording;
    hl_status status = hl_record(request, &recording, err);
    cli_progress_end();
    if (status == HL_OK && !quiet)
        report(&recording, request->window.stop_at, isatty(STDERR_FILENO));
    call->exit_status = WIFSIGNALED(recording.wait_status)
                            ? SIGNALLED + WTERMSIG(recording.wait_status)
                            : WEXITSTATUS(recording.wait_status);
    hl_recording_free(&recording);
    return status;
}

/* For a recorder, at an exec. The operands are SEARCH_PATH PROGRAM ARGV0 ARGS... */
static hl_status follow(const cli_call *call, hl_record_request *request, const char *socket_name,
                        hl_error *err)
{
    const char *const *operands = call->operands;
    if (!operands[1])
        return hl_misuse(err, "--follow is for hotloop's own use");
    static const char *const nameless[] = {"", NULL}; /* as Linux makes an empty argv */
    request->command = operands[2] ? operands + 2 : nameless;
    return hl_launch_follow(request, operands[1], operands[0], socket_name, err);
}

static hl_status run(cli_call *call, hl_error *err)
{
    hl_record_request request = {0};
    hl_record_window *window = &request.window;
    cli_list valgrind_options = {0};
    const char *socket_name = NULL;
    bool quiet = false;
    const cli_option options[] = {
        {"output", "TRACE", "the file to write", cli_take_text, &request.output, 'o'},
        {"start-at", "FUNCTION", "start where it is first entered", cli_take_text,
         &window->start_at, 0},
        {"stop-at", "FUNCTION", "stop where it is next entered; the program runs on", cli_take_text,
         &window->stop_at, 0},
        {"skip", "N", "pass over N instructions, such as 200M", cli_take_count, &window->skip, 0},
        {"count", "N", "record N instructions; the program runs on", cli_take_positive,
         &window->count, 0},
        {"then-kill", NULL, "at the window's end, end the program and all that it started",
         cli_take_flag, &request.then_kill, 0},
        {"sync", NULL, "record threads, locks and the heap too", cli_take_flag, &request.sync, 0},
        {"sysroot", "FOLDER", "where a foreign program's libraries are", cli_take_text,
         &request.sysroot, 0},
        {"valgrind-option", "X", "pass X to Valgrind, such as --max-threads=4000", cli_take_list,
         &valgrind_options, 0},
        {"quiet", NULL, "print no progress, summary or warning", cli_take_flag, &quiet, 'q'},
        {"follow", "SOCKET", NULL, cli_take_text, &socket_name, 0},
        {0},
    };
    hl_status status = cli_parse(call, options, err);
    request.valgrind_options = valgrind_options.items;
    if (status == HL_OK)
        status = socket_name ? follow(call, &request, socket_name, err)
                             : record(call, &request, quiet, err);
    free(valgrind_options.items);
    return status;
}

const cli_command cli_record_command = {
    .name = "record",
    .summary = "record a program's branches, with Valgrind or QEMU",
    .operands = "-o TRACE -- PROGRAM [ARGS...]",
    .about =
        "Runs an unmodified program and records every branch that it retires. A forked or\n"
        "exec'd program gets a trace of its own, NAME.N.hlt. Exits with the program's status,\n"
        "or with 125 if the recording failed.\n\n"
        "A program for Arm, AArch64 or RISC-V runs under QEMU. To record firmware, give the\n"
        "qemu-system command that runs it.",
    .example = "hotloop record -o gzip.hlt -- gzip -9 -c /bin/ls > /dev/null",
    .operand_count = CLI_COMMAND_LINE,
    .failure_status = HL_OWN_FAILURE,
    .run = run,
};
