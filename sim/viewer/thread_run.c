/* Keeps everything, since any view may be opened next. */
#include "sim/viewer/thread_run.h"

static hl_status load(void **out, hl_viewer_input *input, hl_error *err)
{
    hl_thread_run *run = NULL;
    if (hl_event_source_of(input->path) != HL_EVENTS_NONE)
        HL_TRY(hl_thread_run_load(&run, input->paths.items, HL_KEEP_ALL, err));
    *out = run;
    return HL_OK;
}

static void unload(void *run)
{
    hl_thread_run_free(run);
}

hl_status hl_viewer_thread_run(hl_viewer_input *input, hl_thread_run **run, hl_error *err)
{
    static const hl_derivation derivation = {load, unload};
    void *made;
    HL_TRY(hl_viewer_input_derive(input, &derivation, &made, err));
    *run = made;
    return HL_OK;
}
