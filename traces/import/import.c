/* Chooses the importer, and sees its work through from the input to a finished file. */
#include "traces/import/import.h"

#include <string.h>

#include "common/text.h"
#include "traces/import/importer.h"

static const hl_importer *const importers[] = {
    &hl_text_importer,
};

enum {
    PROGRESS_EVERY = 1 << 16
}; /* branches */

static hl_status find_importer(const char *name, const hl_importer **found, hl_error *err)
{
    hl_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < HL_LENGTH(importers); i++) {
        *found = importers[i];
        if (strcasecmp(name, importers[i]->name) == 0)
            return HL_OK;
        hl_suggestion_offer(&suggestion, importers[i]->name);
    }
    return hl_suggestion_refuse(&suggestion, "format", err);
}

static hl_status detect_importer(hl_input *input, const hl_importer **found, hl_error *err)
{
    const uint8_t *start;
    size_t size;
    HL_TRY(hl_input_peek(input, HL_MAX_LINE, &start, &size, err));
    for (size_t i = 0; i < HL_LENGTH(importers); i++) {
        *found = importers[i];
        if (importers[i]->recognises(start, size))
            return HL_OK;
    }
    return hl_fail(err, "not a trace in any format that import knows");
}

hl_status hl_conversion_add(hl_conversion *conversion, uint32_t thread, hl_branch branch,
                            hl_error *err)
{
    const hl_import_request *request = conversion->request;
    if (++conversion->branches % PROGRESS_EVERY == 0 && request->on_progress)
        request->on_progress(request->context, hl_input_progress(conversion->input));
    return hl_writer_add(conversion->writer, thread, &branch, 1, err);
}

static hl_status blame_input(const hl_import_request *request, hl_error *err)
{
    hl_error_prefix(err, "%s",
                    strcmp(request->input, "-") == 0 ? "standard input" : request->input);
    return HL_FAILED;
}

static hl_status convert(hl_conversion *conversion, hl_import_result *result, hl_error *err)
{
    const hl_import_request *request = conversion->request;
    const hl_importer *importer = NULL;
    if (request->format)
        HL_TRY(find_importer(request->format, &importer, err));
    if (hl_input_open(&conversion->input, request->input, err) != HL_OK ||
        (!importer && detect_importer(conversion->input, &importer, err) != HL_OK))
        return blame_input(request, err);

    hl_origin origin = {.source = importer->name};
    HL_TRY(hl_writer_create(&conversion->writer, request->output, &origin, err));
    if (importer->convert(conversion, err) != HL_OK) {
        hl_input_locate(conversion->input, err);
        return blame_input(request, err);
    }
    *result = (hl_import_result){importer->name, hl_writer_length(conversion->writer)};
    return hl_writer_finish(conversion->writer, (hl_ending){.kind = HL_ENDED_INPUT}, err);
}

hl_status hl_import(const hl_import_request *request, hl_import_result *result, hl_error *err)
{
    hl_conversion conversion = {.request = request};
    hl_status status = convert(&conversion, result, err);
    hl_writer_free(conversion.writer);
    hl_input_close(conversion.input);
    return status;
}
