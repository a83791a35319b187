/* Checks every place before it takes any line, since one failed check withholds a whole file. */
#include "sim/viewer/sources.h"

#include "sim/report/excerpts.h"
#include "sim/viewer/timeline/threads.h"

enum {
    CONTEXT_LINES = 2
};

static hl_source_line source_of(const json_t *place)
{
    json_int_t line = json_integer_value(json_object_get(place, "line"));
    if (line < 1 || line > INT32_MAX)
        return (hl_source_line){0};
    return (hl_source_line){json_string_value(json_object_get(place, "file")), (unsigned)line, 0};
}

static bool check(hl_sources *sources, const json_t *places)
{
    for (size_t i = 0; i < json_array_size(places); i++) {
        const json_t *place = json_array_get(places, i);
        const char *module = json_string_value(json_object_get(place, "module"));
        if (source_of(place).file && !hl_sources_check_place(sources, source_of(place), module))
            return false;
    }
    return true;
}

static bool has_all_files(const hl_sources *sources, const json_t *places)
{
    for (size_t i = 0; i < json_array_size(places); i++) {
        const char *file = source_of(json_array_get(places, i)).file;
        if (file && !hl_sources_find(sources, file))
            return false;
    }
    return true;
}

static hl_status check_all(hl_sources *sources, const json_t *places, hl_viewer_input *input,
                           hl_error *err)
{
    if (input->kind == HL_INPUT_TRACE || input->dump) {
        sources->symbols = input->dump ? input->dump->decoding.code_symbols : input->symbols;
        return check(sources, places) ? HL_OK : hl_fail_memory(err);
    }
    hl_thread_run *run = NULL;
    if (input->kind == HL_INPUT_EVENTS)
        HL_TRY(hl_input_threads(input, &run, err));
    /* Most processes of a run are one program, whose debug information is slow to read again. */
    for (size_t i = 0; run && i < run->processes.count && !has_all_files(sources, places); i++) {
        sources->symbols = run->processes.items[i].symbols;
        if (!check(sources, places))
            return hl_fail_memory(err);
    }
    return HL_OK;
}

hl_status hl_viewer_add_sources(json_t *answer, const json_t *places, const hl_api_request *request,
                                hl_error *err)
{
    hl_sources sources = {.folder = request->viewer->source_folder};
    hl_status status = check_all(&sources, places, request->input, err);
    json_t *excerpts = json_object();
    for (size_t i = 0; status == HL_OK && i < json_array_size(places); i++)
        hl_json_add_excerpt(excerpts, &sources, source_of(json_array_get(places, i)),
                            CONTEXT_LINES);
    json_object_set_new(answer, "sources", excerpts);
    hl_sources_free(&sources);
    return status;
}
