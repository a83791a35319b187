/* hotloop handoff: a folder with all that an FPGA engineer needs to use one configuration. */
#include <linux/limits.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/hardware.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trace.h"
#include "sim/hardware/handoff.h"
#include "sim/hardware/handoff_example.h"
#include "sim/hardware/sample_trace.h"
#include "sim/report/synthesis.h"

enum {
    NO_BUS = HL_BUS_WISHBONE + 1 /* --bus was not given */
};

typedef struct job {
    cli_hardware chosen;
    cli_window window;
    const char *folder;
    bool example, no_test, no_synth, json;
    hl_instance block;
    hl_vectors vectors;
    hl_handoff handoff;
    bool complete;
    char trace[PATH_MAX]; /* of the process that the vectors come from */
} job;

static hl_status take_batch(void *vectors, const hl_batch *batch, hl_error *err)
{
    return hl_vectors_add(vectors, batch, err);
}

/* Stops at the default number of branches. The reader could not do that itself, as one window
 * cannot both skip instructions and count branches. */
static hl_status take_default_count(void *taker, const hl_batch *batch, hl_error *err)
{
    hl_vectors *vectors = taker;
    for (hl_batch rest = *batch; rest.length && vectors->list.count < HL_USUAL_VECTORS;) {
        hl_batch run = hl_batch_take(&rest, 1);
        HL_TRY(hl_vectors_add(vectors, &run, err));
    }
    if (vectors->list.count < HL_USUAL_VECTORS)
        return HL_OK;
    vectors->list.count = HL_USUAL_VECTORS;
    return HL_END;
}

static hl_status read_trace(job *j, const char *path, hl_error *err)
{
    bool bounded = j->window.count || j->window.count_branches || j->window.stop_at;
    cli_trace trace;
    hl_status status = cli_trace_open(&trace, path, &j->window, err);
    if (status == HL_OK) {
        status =
            cli_trace_read(&trace, bounded ? take_batch : take_default_count, &j->vectors, err);
        j->complete = !hl_reader_flaw(trace.reader);
        snprintf(j->trace, sizeof j->trace, "%s", trace.path);
        j->handoff.trace = j->trace;
    }
    return cli_trace_close(&trace, status == HL_END ? HL_OK : status);
}

static hl_status make_vectors(job *j, const char *trace, hl_error *err)
{
    const cli_window *w = &j->window;
    if (!trace && (cli_window_has_bounds(w) || w->process))
        return hl_misuse(err, "a window needs a trace; name one");
    if (!trace && w->binaries)
        return hl_misuse(err, "--binary needs a trace; name one");
    j->vectors.block = &j->block;
    HL_TRY(trace ? read_trace(j, trace, err) : hl_sample_trace_add(&j->vectors, err));
    return hl_vectors_finish(&j->vectors, err);
}

static hl_status make_folder(job *j, hl_error *err)
{
    cli_hardware_defer_interrupt(&j->handoff.flow);
    hl_status status = hl_handoff_make(&j->handoff, !j->no_test, !j->no_synth, err);
    if (status == HL_OK && j->example)
        status = hl_example_add(&j->handoff.files, err);
    if (status == HL_OK)
        status = hl_folder_write(&j->handoff.files, j->folder, err);
    cli_hardware_allow_interrupt();
    return status;
}

static void warn(const char *message)
{
    cli_say("warning: %s", message);
}

static void print_json(const job *j)
{
    json_t *document = hl_json_handoff(&j->handoff, j->complete);
    cli_print_json(document);
    json_decref(document);
}

static void summarise(const job *j)
{
    const hl_synthesis *synthesis = &j->handoff.synthesis;
    cli_say("the testbench %s %s of %s", *j->handoff.verilator.text ? "passed on" : "has",
            hl_counted(j->vectors.list.count, "branch").text,
            j->handoff.trace ? j->handoff.trace
                             : "a made-up program; name a trace to use your own");
    char fmax[32] = "";
    if (synthesis->median)
        snprintf(fmax, sizeof fmax, ", at %.1f MHz", synthesis->median->fmax_mhz);
    if (*synthesis->yosys.text)
        cli_say("%s LUTs and %s on %s%s", hl_grouped(synthesis->used[HL_LUTS]).text,
                hl_counted(synthesis->used[HL_BLOCK_RAMS], "block RAM").text,
                j->handoff.flow.part->title, fmax);
    cli_say("wrote %s; start with its README.md", j->folder);
    if (j->example)
        cli_say("to run the example: make -C %s/example", j->folder);
}

/* The example has defaults of its own, unless a preset or a file gives the configuration. */
static hl_status choose_block(job *j, hl_error *err)
{
    cli_hardware *chosen = &j->chosen;
    if (chosen->bus.chosen == NO_BUS)
        chosen->bus.chosen = j->example ? HL_BUS_WISHBONE : HL_BUS_AXI_LITE;
    if (j->example && !chosen->config.preset && !chosen->config.files.count) {
        chosen->config.preset = HL_EXAMPLE_PRESET;
        chosen->config.changes = HL_EXAMPLE_CHANGES;
    }
    HL_TRY(cli_hardware_resolve(chosen, &j->block, &j->handoff.flow, err));
    if (!j->example)
        return HL_OK;
    HL_TRY(hl_example_equip(&j->block, err));
    for (size_t i = 0; i < chosen->parameters.count; i++) /* the user's have the last word */
        HL_TRY(hl_instance_set(&j->block, chosen->parameters.items[i], err));
    return hl_example_check(&j->block, err);
}

static hl_status work(job *j, const char *const *traces, hl_error *err)
{
    if (traces[0] && traces[1])
        return hl_misuse(err, "unexpected '%s'; the vectors come from one trace", traces[1]);
    if (!j->folder)
        return hl_misuse(err, "name the folder to write, with -o DIR");
    j->handoff = (hl_handoff){&j->block, &j->vectors, traces[0], .warn = warn};
    HL_TRY(choose_block(j, err));
    HL_TRY(hl_folder_check(j->folder, err));
    HL_TRY(make_vectors(j, traces[0], err));
    HL_TRY(make_folder(j, err));
    if (j->json)
        print_json(j);
    else
        summarise(j);
    return HL_OK;
}

static hl_status run(cli_call *call, hl_error *err)
{
    job j = {.chosen = cli_hardware_blank(), .complete = true};
    j.chosen.bus.chosen = NO_BUS;
    const cli_option options[] = {
        {"output", "DIR", "the folder to write, which must be new or empty", cli_take_text,
         &j.folder, 'o'},
        {"example", NULL, "add a small system that runs your C files beside the block",
         cli_take_flag, &j.example, 0},
        CLI_HARDWARE_OPTIONS(&j.chosen),
        {"no-synth", NULL, "leave the figures out", cli_take_flag, &j.no_synth, 0},
        {"no-test", NULL, "write the testbench without running it", cli_take_flag, &j.no_test, 0},
        CLI_WINDOW_OPTIONS(&j.window),
        {"json", NULL, "print the figures, and what ran, as JSON", cli_take_flag, &j.json, 0},
        {0},
    };
    hl_status status = cli_parse(call, options, err);
    if (status == HL_OK)
        status = work(&j, call->operands, err);
    hl_handoff_free(&j.handoff);
    hl_vectors_free(&j.vectors);
    hl_instance_free(&j.block);
    cli_hardware_free(&j.chosen);
    return status;
}

const cli_command cli_handoff_command = {
    .name = "handoff",
    .summary = "write a folder of RTL, driver, datasheet and testbench that stands alone",
    .operands = "[TRACE] -o DIR",
    .about = "Applies the configuration to the block, makes a testbench from the trace (50,000\n"
             "branches unless a count is given), runs it, and synthesises for the datasheet.",
    .example = "hotloop handoff firmware.hlt --config tuned.ini --bus wishbone -o hl_top",
    .operand_count = CLI_ANY_NUMBER,
    .run = run,
};
