/* A report gets the figures at once, so that the loops never change under its other threads. */
#include "sim/viewer/whole_loops.h"

#include <stdlib.h>

typedef struct whole_loops {
    hl_loop_profile profile;
    bool has_figures;
} whole_loops;

static void free_loops(void *made)
{
    hl_loop_profile_free(&((whole_loops *)made)->profile);
    free(made);
}

static hl_status make_loops(void **out, hl_viewer_input *input, hl_error *err)
{
    whole_loops *whole = *out = calloc(1, sizeof *whole);
    if (!whole)
        return hl_fail_memory(err);
    whole->has_figures = input->is_reported;
    hl_status status =
        hl_loop_profile_of_file(&whole->profile, input->path, input->symbols,
                                whole->has_figures ? HL_LOOP_FIGURES : HL_LOOP_NESTING, err);
    if (status != HL_OK)
        free_loops(whole);
    return status;
}

static const hl_cache_kind kind = {make_loops, free_loops};

hl_status hl_whole_loops_of(hl_viewer_input *input, const hl_loop_profile **out, hl_error *err)
{
    void *made;
    HL_TRY(hl_viewer_input_cached(input, &kind, &made, err));
    *out = &((whole_loops *)made)->profile;
    return HL_OK;
}

hl_status hl_whole_loops_with_figures(hl_viewer_input *input, const hl_loop_profile **out,
                                      hl_error *err)
{
    void *made;
    HL_TRY(hl_viewer_input_cached(input, &kind, &made, err));
    whole_loops *whole = made;
    if (!whole->has_figures) {
        HL_TRY(hl_loop_profile_add_detail(&whole->profile, input->path, HL_LOOP_FIGURES, err));
        whole->has_figures = true;
    }
    *out = &whole->profile;
    return HL_OK;
}
