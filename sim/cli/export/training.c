/* The busiest input is read first, and says which file is to be optimised. */
#include "sim/cli/export/training.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "models/ranges/range_counter.h"
#include "sim/cli/support/run.h"
#include "sim/cli/support/terminal.h"
#include "sim/engine/engine.h"
#include "sim/optimisers/detected.h"

typedef struct progress {
    const cli_training *asked;
    hl_training training;
    hl_numbering files;        /* that were added, by device and inode */
    uint64_t processes, dumps; /* among those */
    bool is_of_use;            /* the current input has one of them */
    hl_detected_weight weight;
    hl_config detector; /* the latest whose entries were added */
} progress;

static bool has_chosen(const progress *so_far)
{
    return so_far->training.module.path;
}

static hl_status choose(progress *so_far, const hl_module_map *modules, hl_error *err)
{
    const cli_training *asked = so_far->asked;
    const hl_module *module = NULL;
    if (!has_chosen(so_far))
        HL_TRY(hl_training_choose(modules, asked->module, &module, err));
    if (!module)
        return HL_OK;
    HL_TRY(hl_training_open(&so_far->training, module, asked->window->binaries, err));
    if (asked->output)
        HL_TRY(cli_check_distinct(asked->output, so_far->training.module.path, err));
    return asked->exporter->check(&so_far->training, err);
}

/* HL_END if the file is not to be added. `run*.hlt` names each process both alone and in its run.
 */
static hl_status admit(progress *so_far, const char *path, const hl_module_map *modules,
                       hl_error *err)
{
    HL_TRY(choose(so_far, modules, err));
    hl_training_presence presence =
        has_chosen(so_far) ? hl_training_look_in(&so_far->training, modules) : HL_TRAINING_ABSENT;
    if (presence == HL_TRAINING_REBUILT)
        return hl_fail(err, "%s: ran another build of %s", path, so_far->training.counts.path);
    if (presence == HL_TRAINING_ABSENT)
        return HL_END;
    so_far->is_of_use = true;

    struct stat about;
    uint32_t number;
    size_t known = so_far->files.keys.count;
    if (stat(path, &about) != 0)
        return hl_fail_errno(err, "%s", path);
    if (!hl_numbering_get(&so_far->files, (hl_triple){about.st_dev, about.st_ino, 0}, &number))
        return hl_fail_memory(err);
    return number < known ? HL_END : HL_OK;
}

static hl_status add_to_counter(void *counter, const hl_batch *batch, hl_error *err)
{
    return hl_range_counter_add(counter, batch, err);
}

static hl_status add_exactly(progress *so_far, cli_trace *trace, hl_error *err)
{
    hl_range_profile profile = {0};
    hl_range_counter counter = {.profile = &profile};
    hl_status status = cli_trace_read(trace, add_to_counter, &counter, err);
    if (status == HL_OK)
        status = hl_range_counter_finish(&counter, err);
    if (status == HL_OK)
        status = hl_training_add_exact(&so_far->training, &profile, err);
    hl_range_counter_free(&counter);
    hl_range_profile_free(&profile);
    return status;
}

static hl_status add_through_detector(progress *so_far, cli_trace *trace, hl_error *err)
{
    const hl_engine *engine = &hl_model_engine;
    void *model = NULL;
    hl_detection detection;
    so_far->detector = *so_far->asked->detector;
    hl_status status = engine->create(&model, engine, &so_far->detector, 1, cli_notify, err);
    if (status == HL_OK)
        status = cli_trace_read(trace, engine->add, model, err);
    if (status == HL_OK)
        status = engine->read(model, 0, &detection, err);
    if (status == HL_OK)
        status = hl_detected_add_model(&so_far->training, &so_far->detector, &detection,
                                       &hl_reader_meta(trace->reader)->modules, trace->binaries,
                                       &so_far->weight, err);
    engine->free(model);
    return status;
}

static hl_status add_trace(progress *so_far, cli_trace *trace, hl_error *err)
{
    hl_status status = admit(so_far, trace->path, &hl_reader_meta(trace->reader)->modules, err);
    if (status != HL_OK)
        return status == HL_END ? HL_OK : status;
    so_far->processes++;
    return (so_far->asked->detector ? add_through_detector : add_exactly)(so_far, trace, err);
}

/* One at a time, since each may have had the code elsewhere. */
static hl_status add_processes(progress *so_far, cli_run *run, const hl_program *program,
                               hl_error *err)
{
    for (size_t i = 0; i < program->processes.count; i++) {
        hl_program one = {.name = program->name,
                          .processes = {&program->processes.items[i], 1, 1},
                          .busiest = program->processes.items[i]};
        cli_trace trace;
        hl_status status = cli_run_open_program(run, &one, &trace, err);
        if (status == HL_OK)
            status = add_trace(so_far, &trace, err);
        HL_TRY(cli_trace_release(&trace, status));
    }
    return HL_OK;
}

static hl_status add_run(progress *so_far, const char *input, hl_error *err)
{
    cli_run run;
    hl_status status = cli_run_open_one_of_many(&run, input, so_far->asked->window, NULL, err);
    for (size_t i = 0; status == HL_OK && i < run.chosen.programs.count; i++)
        status = add_processes(so_far, &run, &run.chosen.programs.items[i], err);
    return cli_run_close(&run, status);
}

static hl_status add_opened_dump(progress *so_far, hl_decoded_dump *opened, const char *input,
                                 hl_error *err)
{
    HL_TRY(hl_detected_check(&opened->dump.config, err));
    hl_status status = admit(so_far, input, &opened->decoding.modules, err);
    if (status != HL_OK)
        return status == HL_END ? HL_OK : status;
    cli_dump_warn(opened, input);
    so_far->dumps++;
    so_far->detector = opened->dump.config;
    return hl_detected_add_dump(&so_far->training, opened, &so_far->weight, err);
}

static hl_status add_dump(progress *so_far, const char *input, hl_error *err)
{
    const cli_training *asked = so_far->asked;
    if (asked->detector || cli_window_has_bounds(asked->window) || asked->window->process)
        return hl_misuse(
            err, "%s: a dump is exported as it is; windows and detectors are for traces", input);
    if (!asked->dump->programs.count)
        return hl_misuse(err, "%s: name the dump's program with --elf", input);
    hl_decoded_dump opened;
    hl_dump_options options = cli_dump_options(asked->dump);
    hl_status status = hl_decoded_dump_open(&opened, input, &options, err);
    if (status == HL_OK && asked->window->binaries)
        hl_binaries_note_use(asked->window->binaries, &opened.decoding.modules);
    if (status == HL_OK)
        status = add_opened_dump(so_far, &opened, input, err);
    hl_decoded_dump_free(&opened);
    return status;
}

static hl_status add_input(progress *so_far, const char *input, cli_list *useless, hl_error *err)
{
    hl_input_kind kind;
    HL_TRY(hl_input_kind_or_dump(input, &kind, err));
    if (kind != HL_INPUT_TRACE && kind != HL_INPUT_DUMP)
        return hl_misuse(err, "%s: has no branches; give a trace or a table dump", input);
    so_far->is_of_use = false;
    HL_TRY((kind == HL_INPUT_DUMP ? add_dump : add_run)(so_far, input, err));
    return so_far->is_of_use || hl_array_push(useless, input) ? HL_OK : hl_fail_memory(err);
}

/* What is wrong with any of them is said when it is added. */
static const char *const *find_busiest(const cli_training *asked)
{
    const char *const *busiest = asked->inputs;
    uint64_t most = 0;
    for (const char *const *input = asked->inputs; asked->inputs[1] && *input; input++) {
        hl_processes chosen = {0};
        hl_error ignored;
        if (hl_processes_choose(&chosen, *input, asked->window->process, &ignored) == HL_OK &&
            chosen.programs.items->work > most) {
            most = chosen.programs.items->work;
            busiest = input;
        }
        hl_processes_free(&chosen);
    }
    return busiest;
}

static hl_status add_inputs(progress *so_far, hl_error *err)
{
    const cli_training *asked = so_far->asked;
    const char *const *busiest = find_busiest(asked);
    cli_list useless = {0};
    hl_status status = add_input(so_far, *busiest, &useless, err);
    for (const char *const *input = asked->inputs; status == HL_OK && *input; input++)
        status = input == busiest ? HL_OK : add_input(so_far, *input, &useless, err);
    for (size_t i = 0; status == HL_OK && has_chosen(so_far) && i < useless.count; i++)
        cli_say("warning: %s did not run %s", useless.items[i], so_far->training.counts.path);
    free(useless.items);
    if (status != HL_OK || has_chosen(so_far))
        return status;
    if (asked->module)
        return hl_misuse(err, "no module '%s' ran; 'hotloop info' lists a trace's", asked->module);
    return hl_fail(err, "%s: names no program; import it with --elf", *busiest);
}

static hl_status judge(progress *so_far, hl_error *err)
{
    HL_TRY(hl_binaries_check_used(so_far->asked->window->binaries, err));
    if (!so_far->training.counts.ranges.count)
        return hl_fail(err, "%s: none of its code was seen to run", so_far->training.module.path);
    if (!so_far->weight.total)
        return HL_OK;
    return hl_detected_remark(&so_far->training, &so_far->detector, so_far->weight, err);
}

static void summarise(const progress *so_far)
{
    const hl_training *training = &so_far->training;
    cli_say("a profile of %s, from %s%s%s%s", training->module.path,
            so_far->asked->detector ? "the detector on " : "",
            so_far->processes ? hl_counted(so_far->processes, "process").text : "",
            so_far->processes && so_far->dumps ? " and " : "",
            so_far->dumps ? hl_counted(so_far->dumps, "dump").text : "");
    for (size_t i = 0; i < training->remarks.count; i++)
        cli_say("%s", training->remarks.items[i]);
}

hl_status cli_export_training(const cli_training *asked, FILE *stream, hl_error *err)
{
    HL_TRY(cli_dump_check(asked->dump, asked->inputs, asked->output, err));
    if (asked->detector) {
        HL_TRY(hl_detected_check(asked->detector, err));
        HL_TRY(hl_engine_check(&hl_model_engine, asked->detector, err));
    }
    progress so_far = {.asked = asked};
    hl_status status = add_inputs(&so_far, err);
    if (status == HL_OK)
        status = judge(&so_far, err);
    if (status == HL_OK)
        status = asked->exporter->train(&so_far.training, stream, err);
    if (status == HL_OK)
        summarise(&so_far);
    hl_numbering_free(&so_far.files);
    hl_training_free(&so_far.training);
    return status;
}
