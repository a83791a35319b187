/*
 * Feeds the traced RTL. FST's writer wants a file of its own, so the waveform is drafted in the
 * build cache, and copied or converted once it is whole.
 */
#include "sim/hardware/wave/wave.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/locate.h"
#include "common/output.h"
#include "sim/engine/rtl_cache.h"
#include "sim/engine/timestamper.h"
#include "sim/hardware/wave/filters.h"
#include "sim/hardware/wave/save_file.h"
#include "sim/hardware/wave/tracer.h"

static const hl_rtl_recipe traced = {
    .name = "tracer",
    .extension = "so",
    .top = "hl_detector",
    .files = {"rtl/sources.f", "wave/hl_held.sv", "wave/hl_notes.sv", "cosim/harness.h",
              "cosim/stepper.h", "wave/fst_reader.h", "wave/tracer.h", "wave/tracer.cpp"},
    .verilate = {"--cc", "--trace-fst", "--timescale-override", "1ns/1ps"},
    .runtime = "include/verilated_fst_c.cpp",
    .link = {"-shared", "-lz", "-l:liblz4.so.1"}, /* newer Verilator has no LZ4 of its own */
};

struct hl_wave {
    hl_wave_request request;
    hl_wave_summary summary;

    const hl_tracer_api *api;
    hl_tracer *tracer;
    char scratch[PATH_MAX], draft[PATH_MAX];

    hl_timestamper timestamper;
    hl_harness_branch branches[1024]; /* the next of the batch, each with its cycle */
    hl_wave_filters filters;
    hl_save_file save;
    bool out_of_memory; /* while listing signals */
};

hl_status hl_wave_create(hl_wave **out, const hl_wave_request *request, hl_notify *notify,
                         hl_error *err)
{
    hl_wave *wave = *out = calloc(1, sizeof *wave);
    if (!wave)
        return hl_fail_memory(err);
    wave->request = *request;
    wave->timestamper = hl_timestamper_for(&request->config);
    wave->filters = (hl_wave_filters){.config = &wave->request.config, .symbols = request->symbols};

    const void *exports;
    char cache[PATH_MAX];
    HL_TRY(hl_build_load(&exports, &traced, &request->config, notify, err));
    HL_TRY(hl_cache_open(cache, err));
    HL_TRY(hl_cache_make_scratch(cache, wave->scratch, err));
    HL_TRY(hl_path_join(wave->draft, wave->scratch, "draft.fst", err));
    wave->api = exports;
    char reader[PATH_MAX];
    if (wave->api->reader && hl_locate_program(wave->api->reader, reader, err) != HL_OK)
        return hl_fail(err, "with this Verilator, wave needs %s; install the package gtkwave",
                       wave->api->reader);
    wave->tracer = wave->api->create(wave->draft, hl_rtl_timeout_cycles(&request->config));
    return wave->tracer ? HL_OK : hl_fail(err, "the RTL did not come out of reset");
}

static hl_status pass(hl_wave *wave, size_t count, uint64_t number, hl_error *err)
{
    for (size_t i = 0; i < count; i++)
        HL_TRY(hl_wave_filters_pass(&wave->filters, &wave->branches[i], number + i, err));
    if (wave->api->pass(wave->tracer, wave->branches, count))
        return HL_OK;
    return hl_fail(err, "the RTL stopped responding before the window");
}

/* RTL that hangs in the window is worth looking at, so that only ends the window. */
static hl_status show(hl_wave *wave, const hl_harness_branch *branch, hl_tracer_notes notes,
                      hl_error *err)
{
    hl_wave_summary *summary = &wave->summary;
    HL_TRY(hl_wave_filters_show(&wave->filters, branch, notes.branch, &notes.function, err));
    summary->stuck = !wave->api->show(wave->tracer, branch, &notes);
    if (summary->stuck)
        return summary->count ? HL_END
                              : hl_fail(err, "the RTL stopped responding before the window");
    if (!summary->count++) {
        summary->first = notes.branch;
        summary->first_cycle = summary->marked_cycle = branch->cycle;
    }
    if (notes.branch == wave->request.marked)
        summary->marked_cycle = branch->cycle;
    summary->last = notes.branch;
    return summary->count < wave->request.count ? HL_OK : HL_END;
}

hl_status hl_wave_add(hl_wave *wave, const hl_batch *batch, hl_error *err)
{
    uint64_t number = batch->start.branches, from = wave->request.from;
    hl_batch rest = *batch;
    do {
        size_t count = hl_timestamper_take(&wave->timestamper, &rest, wave->branches,
                                           HL_LENGTH(wave->branches));
        size_t before = number >= from ? 0 : from - number < count ? from - number : count;
        HL_TRY(pass(wave, before, number, err));
        for (size_t i = before; i < count; i++)
            HL_TRY(show(wave, &wave->branches[i],
                        (hl_tracer_notes){.branch = number + i, .thread = batch->thread}, err));
        number += count;
    } while (rest.length);
    return HL_OK;
}

static void take_signal(void *context, const char *name, unsigned width, bool is_vector)
{
    hl_wave *wave = context;
    hl_wave_signal signal = {.width = width, .is_vector = is_vector};
    snprintf(signal.name, sizeof signal.name, "%s", name);
    wave->out_of_memory |= !hl_array_push(&wave->save.signals, signal);
}

static hl_status fail_draft(const hl_wave *wave, hl_error *err)
{
    return hl_fail(err, "cannot draft the waveform in %s; is that disk full?", wave->scratch);
}

static bool copy(const char *path, FILE *stream)
{
    FILE *source = fopen(path, "re");
    if (!source)
        return false;
    char buffer[1 << 16];
    for (size_t size; !ferror(stream) && (size = fread(buffer, 1, sizeof buffer, source));)
        fwrite(buffer, 1, size, stream);
    bool whole = !ferror(source);
    return fclose(source) == 0 && whole;
}

static hl_status write_waveform(const hl_wave *wave, const hl_wave_files *files, hl_error *err)
{
    hl_output output;
    HL_TRY(hl_output_open(&output, files->wave, err));
    if ((files->is_vcd ? wave->api->write_vcd : copy)(wave->draft, output.stream))
        return hl_output_commit(&output, err);
    hl_output_discard(&output);
    return fail_draft(wave, err);
}

static hl_status write_filters(const hl_wave *wave, const char *folder, hl_error *err)
{
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return hl_fail_errno(err, "cannot make %s", folder);
    for (hl_wave_filter filter = HL_NO_FILTER + 1; filter <= (int)HL_LAST_FILTER; filter++) {
        char path[PATH_MAX];
        hl_output output;
        HL_TRY(hl_path_join(path, folder, hl_wave_filter_file(filter), err));
        HL_TRY(hl_output_open(&output, path, err));
        hl_wave_filters_write(&wave->filters, filter, output.stream);
        HL_TRY(hl_output_commit(&output, err));
    }
    return HL_OK;
}

static hl_status write_save_file(hl_wave *wave, const hl_wave_files *files, hl_error *err)
{
    hl_save_file *save = &wave->save;
    save->config = &wave->request.config;
    save->wave = basename(files->wave);
    save->own_name = basename(files->save);
    save->filters = basename(files->filters);
    save->first_cycle = wave->summary.first_cycle;
    save->marked_cycle = wave->summary.marked_cycle;
    save->mark = wave->summary.last >= wave->request.marked ? wave->request.mark : NULL;
    hl_output output;
    HL_TRY(hl_output_open(&output, files->save, err));
    wave->summary.missing = hl_save_file_write(save, output.stream);
    return hl_output_commit(&output, err);
}

hl_status hl_wave_write(hl_wave *wave, const hl_wave_files *files, hl_error *err)
{
    wave->summary.stuck |= !wave->api->finish(wave->tracer, &wave->summary.last_cycle);
    if (!wave->api->list(wave->draft, take_signal, wave) || !wave->save.signals.count)
        return fail_draft(wave, err);
    if (wave->out_of_memory)
        return hl_fail_memory(err);
    HL_TRY(write_waveform(wave, files, err));
    HL_TRY(write_filters(wave, files->filters, err));
    return write_save_file(wave, files, err);
}

const hl_wave_summary *hl_wave_summary_of(const hl_wave *wave)
{
    return &wave->summary;
}

void hl_wave_free(hl_wave *wave)
{
    if (!wave)
        return;
    if (wave->tracer)
        wave->api->destroy(wave->tracer);
    hl_scratch_remove(wave->scratch);
    hl_wave_filters_free(&wave->filters);
    free(wave->save.signals.items);
    free(wave);
}
