/* Opens and closes the viewer's inputs. */
#include "sim/viewer/viewer.h"

#include <stdlib.h>

/* If the viewer keeps the input, it leaves a zeroed one in its place. */
static hl_status add(hl_viewer *viewer, hl_viewer_input *input, hl_error *err)
{
    for (size_t i = 0; i < viewer->inputs.count; i++)
        if (hl_viewer_input_same_run(&viewer->inputs.items[i], input))
            return hl_viewer_input_join(&viewer->inputs.items[i], input, err);
    input->number = viewer->inputs.count;
    if (!hl_array_push(&viewer->inputs, *input))
        return hl_fail_memory(err);
    *input = (hl_viewer_input){0};
    return HL_OK;
}

hl_status hl_viewer_open(hl_viewer *viewer, const char *const *paths, const hl_config *config,
                         hl_error *err)
{
    *viewer = (hl_viewer){.config = *config, .named = paths};
    hl_status status = HL_OK;
    for (; *paths && status == HL_OK; paths++) {
        hl_viewer_input input;
        status = hl_viewer_input_open(&input, *paths, &viewer->config, err);
        if (status == HL_OK)
            status = add(viewer, &input, err);
        hl_viewer_input_close(&input);
    }
    return status;
}

void hl_viewer_close(hl_viewer *viewer)
{
    for (size_t i = 0; i < viewer->inputs.count; i++)
        hl_viewer_input_close(&viewer->inputs.items[i]);
    free(viewer->inputs.items);
    for (size_t i = 0; i < viewer->runs.count; i++) {
        free(viewer->runs.items[i]->own_binaries.items);
        json_decref(viewer->runs.items[i]->outlines);
        free(viewer->runs.items[i]);
    }
    free((void *)viewer->runs.items);
    *viewer = (hl_viewer){0};
}
