/* hotloop wave: writes a window of the RTL's run as a waveform, ready for GTKWave. */
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/locate.h"
#include "common/tool.h"
#include "sim/cli/commands.h"
#include "sim/cli/support/config.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trace.h"
#include "sim/engine/rtl_limits.h"
#include "sim/hardware/wave/trigger.h"
#include "sim/hardware/wave/wave.h"

enum {
    DEFAULT_COUNT = 1000,
    RUNS_AT_ONCE = 256, /* between looks at `stop_signal` */
};

#define NOT_GIVEN UINT64_MAX

typedef struct request {
    hl_wave_request wave;
    uint64_t from;
    const char *at;
    hl_wave_trigger trigger;
    hl_wave_files files;
    bool open;
} request;

static volatile sig_atomic_t stop_signal;

static void note_signal(int number)
{
    stop_signal = number;
}

/* A signal that was ignored, as under nohup, stays ignored. */
static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < HL_LENGTH(numbers); i++) {
        struct sigaction old, action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

static hl_status check_from(uint64_t from, const cli_trace *trace, hl_error *err)
{
    uint64_t length = hl_reader_length(trace->reader).branches;
    if (from >= length)
        return hl_fail(err, "%s has %s, numbered from 0; --from lies past them", trace->path,
                       hl_counted(length, "branch").text);
    hl_window all_threads = trace->window;
    all_threads.thread = 0;
    hl_reader *reader;
    hl_batch first;
    HL_TRY(hl_reader_open(&reader, trace->path, &all_threads, err));
    hl_status status = hl_reader_next(reader, &first, err);
    hl_reader_close(reader);
    if (status == HL_OK && from < first.start.branches)
        return hl_misuse(err, "--from lies before the detector's start, at branch %" PRIu64,
                         first.start.branches);
    return status == HL_END ? HL_OK : status;
}

static hl_status place_window(request *asked, const cli_trace *trace, hl_error *err)
{
    hl_wave_request *wave = &asked->wave;
    if (asked->at) {
        HL_TRY(hl_wave_trigger_find(&wave->marked, &asked->trigger, trace->path, trace->binaries,
                                    &trace->window, &wave->config, cli_notify, err));
        wave->mark = hl_wave_trigger_name(&asked->trigger);
        wave->from = wave->marked > wave->count / 2 ? wave->marked - wave->count / 2 : 0;
    } else if (asked->from != NOT_GIVEN) {
        HL_TRY(check_from(asked->from, trace, err));
        wave->from = asked->from;
    }
    return HL_OK;
}

/* HL_END at the end of the window, or at a signal. */
static hl_status feed_batch(hl_wave *wave, hl_batch rest, hl_error *err)
{
    do {
        hl_batch slice = hl_batch_take(&rest, RUNS_AT_ONCE);
        HL_TRY(stop_signal ? HL_END : hl_wave_add(wave, &slice, err));
        for (size_t i = 0; i < slice.length; i++)
            rest.start = hl_position_after(rest.start, &slice.runs[slice.order[i]]);
    } while (rest.length);
    return HL_OK;
}

static hl_status feed(hl_wave *wave, const cli_trace *trace, const request *asked, hl_error *err)
{
    const hl_wave_summary *done = hl_wave_summary_of(wave);
    for (hl_batch batch;;) {
        HL_TRY(hl_reader_next(trace->reader, &batch, err));
        if (done->count)
            cli_progress("writing: %s", hl_counted(done->count, "branch").text);
        else
            cli_progress("running up to the window: branch %s of %s",
                         hl_grouped(batch.start.branches).text, hl_grouped(asked->wave.from).text);
        HL_TRY(feed_batch(wave, batch, err));
    }
}

static void report(const hl_wave_summary *done, const request *asked)
{
    if (done->missing)
        cli_say("warning: the RTL has no signal %s, so the save file lacks it", done->missing);
    if (asked->at && done->last >= asked->wave.marked)
        cli_say("first %s: branch %" PRIu64 ", which retires in cycle %" PRIu64, asked->wave.mark,
                asked->wave.marked, done->marked_cycle);
    cli_say("%swrote %s and %s: branches %" PRIu64 " to %" PRIu64 ", cycles %" PRIu64
            " to %" PRIu64,
            stop_signal ? "interrupted; " : "", asked->files.wave, asked->files.save, done->first,
            done->last, done->first_cycle, done->last_cycle);
}

static hl_status simulate(hl_wave *wave, const cli_trace *trace, const request *asked,
                          hl_error *err)
{
    const hl_wave_summary *done = hl_wave_summary_of(wave);
    hl_status status = feed(wave, trace, asked, err);
    cli_progress_end();
    if (status != HL_END)
        return status;
    if (!done->count)
        return hl_fail(err, "%s, so nothing was written",
                       stop_signal ? "interrupted before the window"
                                   : "no branch lies in the window");
    HL_TRY(hl_wave_write(wave, &asked->files, err));
    report(done, asked);
    return done->stuck ? hl_fail(err, "the RTL stopped responding; the waveform ends there")
                       : HL_OK;
}

static hl_status write_window(const cli_trace *trace, request *asked, hl_error *err)
{
    HL_TRY(place_window(asked, trace, err));
    asked->wave.symbols = trace->symbols;
    hl_wave *wave;
    hl_status status = hl_wave_create(&wave, &asked->wave, cli_notify, err);
    if (status == HL_OK) {
        catch_signals();
        status = simulate(wave, trace, asked, err);
    }
    hl_wave_free(wave);
    return status;
}

/* If GTKWave cannot open a display, whatever it was asked, it prints its usage and exits with 0. */
static hl_status find_gtkwave(char program[PATH_MAX], hl_error *err)
{
    char last_line[512];
    HL_TRY(hl_locate_tool("gtkwave", "gtkwave", program, err));
    HL_TRY(hl_tool_ask((const char *[]){program, "--version", NULL}, last_line, sizeof last_line,
                       err));
    if (strstr(last_line, "Report bugs") || strstr(last_line, "Could not initialize GTK"))
        return hl_fail(err, "GTKWave cannot open a display; check DISPLAY, or leave out --open");
    return HL_OK;
}

/* GTKWave takes this process's place. */
static hl_status open_gtkwave(const char *program, const hl_wave_files *files, hl_error *err)
{
    execl(program, "gtkwave", "--dump", files->wave, "--save", files->save, (char *)NULL);
    return hl_fail_errno(err, "cannot run %s", program);
}

static hl_status check(request *asked, const char *trace, const char *output, hl_error *err)
{
    if (!output)
        return hl_misuse(err, "name the waveform with -o FILE.fst or -o FILE.vcd");
    if (asked->at && asked->from != NOT_GIVEN)
        return hl_misuse(err, "place the window with --from or with --at, not with both");
    if (asked->at)
        HL_TRY(hl_wave_trigger_parse(&asked->trigger, asked->at, err));
    HL_TRY(hl_rtl_check(&asked->wave.config, err));
    HL_TRY(hl_wave_files_name(&asked->files, output, err));
    return cli_check_distinct(asked->files.save, trace, err);
}

/* A shell must see that the signal ended this process, or a loop around the command would go on. */
static void die_of_signal(hl_status status, const hl_error *err)
{
    if (status != HL_OK)
        cli_say("%s", err->message);
    signal(stop_signal, SIG_DFL);
    raise(stop_signal);
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.wave.count = DEFAULT_COUNT, .from = NOT_GIVEN};
    const char *output = NULL;
    cli_config chosen = {0};
    cli_window start = {0};
    const cli_option options[] = {
        {"output", "FILE", "the waveform: NAME.fst or NAME.vcd", cli_take_text, &output, 'o'},
        {"from", "BRANCH", "the window's first branch, counting from 0", cli_take_count,
         &asked.from, 0},
        {"at", "EVENT", "or its middle: FUNCTION, admit:ID, evict:ID, drop or mismatch",
         cli_take_text, &asked.at, 0},
        {"count", "N", "how many branches it holds; 1000 unless given", cli_take_positive,
         &asked.wave.count, 0},
        {"open", NULL, "then start GTKWave", cli_take_flag, &asked.open, 0},
        CLI_CONFIG_OPTIONS(&chosen),
        {"start-at", "FUNCTION", "start the detector, empty, where this is first entered",
         cli_take_text, &start.start_at, 0},
        {"stop-at", "FUNCTION", "give it no more branches once this is entered", cli_take_text,
         &start.stop_at, 0},
        {"skip", "N", "start it N instructions later", cli_take_count, &start.skip, 0},
        {"skip-branches", "N", "start it N branches later", cli_take_count, &start.skip_branches,
         0},
        {"thread", "N", "give it only this thread", cli_take_positive, &start.thread, 0},
        CLI_PROCESS_OPTION(&start.process),
        CLI_BINARY_OPTION(&start.binaries),
        {0},
    };
    char gtkwave[PATH_MAX];
    HL_TRY(cli_parse_with_config(call, options, &chosen, &asked.wave.config, err));
    HL_TRY(check(&asked, call->operands[0], output, err));
    if (asked.open)
        HL_TRY(find_gtkwave(gtkwave, err));
    cli_trace trace;
    hl_status status = cli_trace_open(&trace, call->operands[0], &start, err);
    status = cli_trace_close(&trace, status == HL_OK ? write_window(&trace, &asked, err) : status);
    if (stop_signal)
        die_of_signal(status, err);
    return status == HL_OK && asked.open ? open_gtkwave(gtkwave, &asked.files, err) : status;
}

const cli_command cli_wave_command = {
    .name = "wave",
    .summary = "write a window of the RTL's run as a waveform for GTKWave",
    .operands = "TRACE",
    .about = "Runs the RTL untraced up to the window. Beside the waveform go NAME.gtkw, which\n"
             "groups the signals by stage, and NAME.filters, which shows names for numbers.",
    .example = "hotloop wave lua.hlt --at realloc --count 500 -o realloc.fst --open",
    .operand_count = 1,
    .run = run,
};
