/* Follows the calls as `calltree` does. */
#include "sim/viewer/whole_calls.h"

#include <stdlib.h>

static void free_calls(void *made)
{
    hl_calls_free(((hl_whole_calls *)made)->calls);
    free(made);
}

static hl_status follow(hl_whole_calls *whole, hl_reader *reader, hl_symbols *symbols,
                        hl_error *err)
{
    HL_TRY(hl_calls_create(&whole->calls, symbols, false, err));
    hl_batch batch;
    hl_status status;
    while ((status = hl_reader_next(reader, &batch, err)) == HL_OK)
        HL_TRY(hl_calls_add(whole->calls, &batch, err));
    return status == HL_END
               ? hl_calls_finish(whole->calls, reader, &(hl_window){0}, &whole->tree, err)
               : status;
}

static hl_status make_calls(void **out, hl_viewer_input *input, hl_error *err)
{
    hl_whole_calls *whole = *out = calloc(1, sizeof *whole);
    if (!whole)
        return hl_fail_memory(err);
    hl_reader *reader;
    hl_status status = hl_reader_open(&reader, input->path, NULL, err);
    if (status == HL_OK)
        status = follow(whole, reader, input->symbols, err);
    hl_reader_close(reader);
    if (status != HL_OK)
        free_calls(whole);
    return status;
}

hl_status hl_whole_calls_of(hl_viewer_input *input, const hl_whole_calls **out, hl_error *err)
{
    static const hl_cache_kind kind = {make_calls, free_calls};
    void *made;
    HL_TRY(hl_viewer_input_cached(input, &kind, &made, err));
    *out = made;
    return HL_OK;
}
