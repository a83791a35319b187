/* Opens the files that a command line names, and the page that will show them. */
#include "sim/cli/support/viewer.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "sim/cli/support/terminal.h"
#include "sim/viewer/run_inputs.h"

static bool holds(const hl_run_files *run, const struct stat *file)
{
    for (size_t i = 0; i < run->files.count; i++)
        if (run->files.items[i].device == file->st_dev && run->files.items[i].inode == file->st_ino)
            return true;
    return false;
}

/* Whether it is a later file of a run whose first file is named too, as by *.hlt. */
static bool is_covered(const hl_named_runs *named, const char *path)
{
    struct stat file, first;
    for (size_t i = 0; i < named->count && stat(path, &file) == 0; i++) {
        const hl_run_files *run = &named->items[i];
        if (run->whole && holds(run, &file))
            return stat(run->path, &first) == 0 &&
                   (first.st_dev != file.st_dev || first.st_ino != file.st_ino);
    }
    return false;
}

static hl_status find_runs(hl_named_runs *named, const char *const *operands, hl_error *err)
{
    HL_ARRAY(const char *) traces = {0};
    hl_status status = HL_OK;
    for (hl_input_kind kind; status == HL_OK && *operands; operands++) {
        status = hl_input_kind_or_dump(*operands, &kind, err);
        if (status == HL_OK && kind == HL_INPUT_TRACE && !hl_array_push(&traces, *operands))
            status = hl_fail_memory(err);
    }
    if (status == HL_OK && traces.count > 1)
        status = hl_array_push(&traces, NULL) ? hl_run_files_find(named, traces.items, err)
                                              : hl_fail_memory(err);
    free((void *)traces.items);
    return status;
}

/* A run is opened by its busiest process. */
static hl_status add_file(cli_viewer *shown, const char *path, hl_error *err)
{
    size_t i = shown->runs.count;
    hl_input_kind kind;
    HL_TRY(hl_input_kind_or_dump(path, &kind, err));
    if (!hl_array_extend(&shown->runs, i + 1) || !hl_array_extend(&shown->paths, i + 2))
        return hl_fail_memory(err);
    shown->paths.items[i] = path;
    if (kind != HL_INPUT_TRACE)
        return HL_OK;
    hl_processes *run = &shown->runs.items[i];
    HL_TRY(cli_choose_processes(run, path, &(cli_window){.process = shown->process}, err));
    shown->paths.items[i] = hl_processes_busiest(run)->path;
    return shown->process ? HL_OK : hl_processes_check_busiest(run, err);
}

static hl_status list_files(cli_viewer *shown, const char *const *operands, hl_error *err)
{
    hl_named_runs named = {0};
    hl_status status = find_runs(&named, operands, err);
    for (; status == HL_OK && *operands; operands++)
        if (!is_covered(&named, *operands))
            status = add_file(shown, *operands, err);
    hl_named_runs_free(&named);
    HL_TRY(status);
    for (size_t i = 0; i < shown->runs.count; i++)
        if (shown->runs.items[i].count)
            return HL_OK;
    return shown->process ? hl_misuse(err, "--process is for traces") : HL_OK;
}

/* The run that an input was opened for; NULL unless it is a trace. */
static const hl_processes *run_of(const cli_viewer *shown, const hl_viewer_input *input)
{
    for (size_t i = 0; i < shown->runs.count; i++)
        if (input->path == shown->paths.items[i] && shown->runs.items[i].count)
            return &shown->runs.items[i];
    return NULL;
}

static hl_status prepare_inputs(cli_viewer *shown, hl_error *err)
{
    hl_viewer *viewer = &shown->viewer;
    for (size_t i = 0, named = viewer->inputs.count; i < named; i++) {
        hl_viewer_input *input = &viewer->inputs.items[i];
        const hl_processes *run = run_of(shown, input);
        HL_TRY(hl_viewer_input_offer(input, shown->binaries, err));
        HL_TRY(hl_viewer_input_decode(input, cli_dump_options(&shown->dump), err));
        if (run)
            HL_TRY(hl_viewer_add_run(viewer, i, run, err));
    }
    return hl_binaries_check_used(shown->binaries, err);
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
    HL_TRY(cli_check_source_folder(shown->source_folder, err));
    shown->viewer.source_folder = shown->source_folder;
    shown->viewer.process = shown->process;
    shown->viewer.named = call->operands;
    HL_TRY(prepare_inputs(shown, err));
    return hl_document_load(&shown->document, err);
}

static void warn(const hl_viewer_input *input)
{
    const char *warning;
    for (size_t i = 0; input->symbols && (warning = hl_symbols_warning(input->symbols, i)); i++)
        cli_say("warning: no names or lines for %s", warning);
    if (input->dump)
        cli_dump_warn(input->dump, input->path);
    if (!input->run)
        cli_warn_of_flaw(input->path, hl_viewer_input_flaw(input));
    else if (input->run->input == input->number)
        cli_warn_of_flaw(input->run->chosen->run->path, input->run->chosen->flaw);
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
