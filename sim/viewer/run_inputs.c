/* Lazy inputs come last and the heaviest first, so those of a report keep their numbers. */
#include "sim/viewer/run_inputs.h"

#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "sim/report/trace.h"

enum {
    MOST_OPEN = 8,                 /* lazy inputs */
    BYTES_FOR_TRACE = 2000 * 1000, /* of a report, for its timeline to be worth zooming into */
};

/* Of its run's busiest. A lighter process would take room in a report from those that matter. */
static const double LEAST_WEIGHT = 0.01;

static hl_status describe(hl_viewer_input *input, const hl_reader *reader, hl_error *err)
{
    const hl_module_map *modules = &hl_reader_meta(reader)->modules;
    hl_binaries_note_use(input->binaries, modules);
    hl_binaries_note_use(&input->own_binaries, modules);
    hl_binaries_note_use(&input->run->own_binaries, modules);
    json_t *outline = hl_json_trace_outline(input->file, reader);
    input->length = hl_reader_length(reader);
    const char *flaw = hl_reader_flaw(reader);
    if (json_array_append_new(input->run->outlines, outline) != 0 ||
        (flaw && !(input->flaw = strdup(flaw))))
        return hl_fail_memory(err);
    return HL_OK;
}

static hl_status add_lazy(hl_viewer *viewer, hl_shown_run *run, const hl_run_file *file,
                          hl_error *err)
{
    const hl_viewer_input *busiest = &viewer->inputs.items[run->input];
    hl_viewer_input added = {.kind = HL_INPUT_TRACE,
                             .path = file->path,
                             .config = busiest->config,
                             .binaries = busiest->binaries,
                             .process = hl_process_number(file),
                             .run = run,
                             .file = file,
                             .is_lazy = true};
    if (!hl_array_push(&viewer->inputs, added))
        return hl_fail_memory(err);
    hl_viewer_input *input = &viewer->inputs.items[viewer->inputs.count - 1];
    if (!hl_array_push(&input->paths, input->path) || !hl_array_push(&input->paths, NULL))
        return hl_fail_memory(err);
    HL_TRY(hl_binaries_copy(&input->own_binaries, input->binaries, err));
    hl_reader *reader;
    HL_TRY(hl_reader_open(&reader, input->path, NULL, err));
    hl_status status = describe(input, reader, err);
    hl_reader_close(reader);
    return status;
}

static double weight_of(const hl_viewer_input *input, const hl_viewer_input *all)
{
    uint64_t most = all[input->run->input].file->insns;
    return most ? (double)input->file->insns / (double)most : 0;
}

static int heaviest_first(const void *left, const void *right, void *all)
{
    const hl_viewer_input *a = left, *b = right;
    double of_a = weight_of(a, all), of_b = weight_of(b, all);
    if (of_a != of_b)
        return of_a < of_b ? 1 : -1;
    return a->run == b->run ? (a->file > b->file) - (a->file < b->file)
                            : hl_compare(a->run->input, b->run->input);
}

static size_t count_named(const hl_viewer *viewer)
{
    size_t count = 0;
    while (count < viewer->inputs.count && !viewer->inputs.items[count].is_lazy)
        count++;
    return count;
}

static void sort_lazy(hl_viewer *viewer)
{
    hl_viewer_input *all = viewer->inputs.items;
    size_t named = count_named(viewer);
    qsort_r(all + named, viewer->inputs.count - named, sizeof *all, heaviest_first, all);
    for (size_t i = named; i < viewer->inputs.count; i++)
        all[i].number = i;
}

static hl_status add_processes(hl_viewer *viewer, hl_shown_run *run, hl_error *err)
{
    for (size_t i = 0; i < run->chosen->count; i++) {
        hl_viewer_input *busiest = &viewer->inputs.items[run->input];
        const hl_run_file *file = run->chosen->items[i];
        HL_TRY(file == busiest->file ? describe(busiest, busiest->reader, err)
                                     : add_lazy(viewer, run, file, err));
    }
    sort_lazy(viewer);
    return HL_OK;
}

hl_status hl_viewer_add_run(hl_viewer *viewer, size_t number, const hl_processes *chosen,
                            hl_error *err)
{
    hl_viewer_input *input = &viewer->inputs.items[number];
    input->file = hl_processes_busiest(chosen);
    if (chosen->run->files.count > 1)
        input->process = hl_process_number(input->file);
    if (chosen->count == 1) {
        if (chosen->flaw)
            hl_reader_set_flaw(input->reader, chosen->flaw);
        return HL_OK;
    }
    hl_shown_run *run = calloc(1, sizeof *run);
    if (!run || !hl_array_push(&viewer->runs, run)) {
        free(run);
        return hl_fail_memory(err);
    }
    *run = (hl_shown_run){chosen, number, .outlines = json_array()};
    input->run = run;
    HL_TRY(hl_binaries_copy(&run->own_binaries, input->binaries, err));
    return add_processes(viewer, run, err);
}

static void make_room(hl_viewer *viewer)
{
    hl_viewer_input *oldest = NULL;
    size_t open = 0;
    for (size_t i = 0; i < viewer->inputs.count; i++) {
        hl_viewer_input *each = &viewer->inputs.items[i];
        if (!each->is_lazy || !each->reader)
            continue;
        open++;
        if (!oldest || each->last_asked < oldest->last_asked)
            oldest = each;
    }
    if (open >= MOST_OPEN)
        hl_viewer_input_unload(oldest);
}

hl_status hl_viewer_use(hl_viewer *viewer, hl_viewer_input *input, hl_error *err)
{
    if (!input->is_lazy)
        return HL_OK;
    input->last_asked = ++viewer->requests;
    if (!input->reader)
        make_room(viewer);
    return hl_viewer_input_load(input, err);
}

hl_status hl_viewer_keep_heaviest(hl_viewer *viewer, size_t bytes, hl_error *err)
{
    hl_viewer_input *all = viewer->inputs.items;
    size_t kept = count_named(viewer), traces = 0;
    for (size_t i = 0; i < kept; i++)
        traces += all[i].kind == HL_INPUT_TRACE;
    for (; kept < viewer->inputs.count && ++traces * BYTES_FOR_TRACE <= bytes &&
           weight_of(&all[kept], all) >= LEAST_WEIGHT;
         kept++) {
        all[kept].is_lazy = false;
        HL_TRY(hl_viewer_input_load(&all[kept], err));
    }
    while (viewer->inputs.count > kept)
        hl_viewer_input_close(&all[--viewer->inputs.count]);
    return HL_OK;
}
