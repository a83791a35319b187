/* Opens the files that a command line names, and the page that will show them. */
#include "sim/cli/support/viewer.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "sim/cli/support/terminal.h"

static bool is_named(const hl_run_file *process, const char *const *operands)
{
    for (struct stat file; *operands; operands++)
        if (stat(*operands, &file) == 0 && file.st_dev == process->device &&
            file.st_ino == process->inode)
            return true;
    return false;
}

/* If the busiest process is named too, as by *.hlt, the first file stands for its own. */
static hl_status choose_process(hl_processes *run, const char *process, const char *path,
                                const char *const *operands, hl_error *err)
{
    cli_window window = {.process = process};
    HL_TRY(hl_processes_choose(run, path, process, err));
    const hl_run_file *busiest = hl_processes_busiest(run);
    hl_digits own = hl_process_number(run->items[0]);
    if (!process && busiest != run->items[0] && is_named(busiest, operands))
        window.process = own.text;
    hl_processes_free(run);
    return cli_choose_file(run, path, &window, err);
}

static hl_status list_files(cli_viewer *shown, const char *const *operands, hl_error *err)
{
    bool has_traces = false;
    for (size_t i = 0; operands[i]; i++) {
        hl_input_kind kind;
        HL_TRY(hl_input_kind_or_dump(operands[i], &kind, err));
        if (!hl_array_extend(&shown->runs, i + 1) || !hl_array_extend(&shown->paths, i + 2))
            return hl_fail_memory(err);
        hl_processes *run = &shown->runs.items[i];
        if (kind == HL_INPUT_TRACE)
            HL_TRY(choose_process(run, shown->process, operands[i], operands, err));
        shown->paths.items[i] = run->count ? run->items[0]->path : operands[i];
        has_traces |= run->count > 0;
    }
    return shown->process && !has_traces ? hl_misuse(err, "--process is for traces") : HL_OK;
}

static void tell_of_run(const cli_viewer *shown, hl_viewer_input *input)
{
    for (size_t i = 0; i < shown->runs.count; i++) {
        const hl_processes *chosen = &shown->runs.items[i];
        if (input->path != shown->paths.items[i] || !chosen->count)
            continue;
        if (chosen->flaw)
            hl_reader_set_flaw(input->reader, chosen->flaw);
        if (chosen->run->files.count > 1)
            input->process = hl_process_number(chosen->items[0]);
    }
}

hl_status cli_viewer_open(cli_viewer *shown, cli_call *call, const cli_option *options,
                          hl_error *err)
{
    hl_config config;
    HL_TRY(cli_parse_with_config(call, options, &shown->chosen, &config, err));
    if (!call->operands[0])
        return hl_misuse(err,
                         "name at least one trace, event file, results database or table dump");
    HL_TRY(cli_dump_check(&shown->dump, call->operands, shown->output, err));
    HL_TRY(list_files(shown, call->operands, err));
    HL_TRY(hl_viewer_open(&shown->viewer, shown->paths.items, &config, err));
    for (size_t i = 0; i < shown->viewer.inputs.count; i++)
        tell_of_run(shown, &shown->viewer.inputs.items[i]);
    HL_TRY(cli_check_source_folder(shown->source_folder, err));
    shown->viewer.source_folder = shown->source_folder;
    for (size_t i = 0; i < shown->viewer.inputs.count; i++) {
        hl_viewer_input *input = &shown->viewer.inputs.items[i];
        HL_TRY(hl_viewer_input_offer(input, shown->binaries, err));
        HL_TRY(hl_viewer_input_decode(input, cli_dump_options(&shown->dump), err));
    }
    HL_TRY(hl_binaries_check_used(shown->binaries, err));
    return hl_document_load(&shown->document, err);
}

static void warn(const hl_viewer_input *input)
{
    const char *warning;
    for (size_t i = 0; input->symbols && (warning = hl_symbols_warning(input->symbols, i)); i++)
        cli_say("warning: no names or lines for %s", warning);
    if (input->dump)
        cli_dump_warn(input->dump, input->path);
    if (hl_viewer_input_flaw(input))
        cli_say("warning: %s is incomplete: %s", input->path, hl_viewer_input_flaw(input));
}

hl_status cli_viewer_close(cli_viewer *shown, hl_status status)
{
    for (size_t i = 0; status == HL_OK && i < shown->viewer.inputs.count; i++)
        warn(&shown->viewer.inputs.items[i]);
    hl_viewer_close(&shown->viewer);
    hl_document_free(&shown->document);
    for (size_t i = 0; i < shown->runs.count; i++)
        hl_processes_free(&shown->runs.items[i]);
    free(shown->runs.items);
    free(shown->dump.programs.items);
    free((void *)shown->paths.items);
    return status;
}
