/* hotloop dump: prints a trace in its text form. */
#include <stdio.h>
#include <unistd.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trace.h"
#include "traces/format/text.h"

static hl_status print_batch(void *to_terminal, const hl_batch *batch, hl_error *err)
{
    if (*(bool *)to_terminal)
        cli_progress_end(); /* the lines are progress enough */
    if (batch->after_gap)
        puts(HL_TEXT_GAP);
    for (size_t i = 0; i < batch->length; i++) {
        const hl_run *run = &batch->runs[batch->order[i]];
        char lines[HL_MAX_RUN * HL_MAX_TEXT_LINE];
        size_t length = 0;
        for (size_t j = 0; j < run->count; j++)
            length += hl_text_line(lines + length, batch->thread, &run->branches[j]);
        if (fwrite_unlocked(lines, 1, length, stdout) != length)
            return hl_fail_errno(err, "cannot write to standard output");
    }
    return HL_OK;
}

static hl_status dump(cli_trace *trace, hl_error *err)
{
    bool to_terminal = isatty(STDOUT_FILENO);
    puts(HL_TEXT_HEADER);
    if (hl_reader_flaw(trace->reader))
        printf(HL_TEXT_INCOMPLETE "%s\n", hl_reader_flaw(trace->reader));
    return cli_trace_read(trace, print_batch, &to_terminal, err);
}

static hl_status run(cli_call *call, hl_error *err)
{
    cli_window window = {0};
    const cli_option options[] = {CLI_WINDOW_OPTIONS(&window), {0}};
    HL_TRY(cli_parse(call, options, err));
    cli_trace trace;
    hl_status status = cli_trace_open(&trace, call->operands[0], &window, err);
    return cli_trace_close(&trace, status == HL_OK ? dump(&trace, err) : status);
}

const cli_command cli_dump_command = {
    .name = "dump",
    .summary = "print a trace's branches as text",
    .operands = "TRACE",
    .about = "Prints 'thread pc kind next insns' for each branch. 'hotloop import' reads it back.",
    .example = "hotloop dump gzip.hlt --skip 20M --count 1k",
    .operand_count = 1,
    .run = run,
};
