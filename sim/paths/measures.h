/*
 * What a program's code costs a processor's front end: in all, by function and by loop.
 * docs/commands/diff.md defines the measures.
 */
#ifndef HL_SIM_PATHS_MEASURES_H
#define HL_SIM_PATHS_MEASURES_H

#include "sim/paths/code_filter.h"
#include "sim/paths/footprint.h"
#include "sim/paths/loop_profile.h"

typedef enum hl_measure {
    HL_INSTRUCTIONS,
    HL_TAKEN_BRANCHES,
    HL_MISPREDICTIONS,
    HL_CACHE_LINES, /* this and the next are sizes: the parts' do not add up to the whole's */
    HL_PAGES,
    HL_MEASURE_COUNT
} hl_measure;

extern const char *const hl_measure_names[HL_MEASURE_COUNT + 1]; /* ends in NULL */

/* A function with the parts that were split off it, a loop's own blocks, or a whole program. */
typedef struct hl_measured_code {
    uint64_t values[HL_MEASURE_COUNT];
    hl_code_blocks blocks;
    uint64_t function;   /* the same for a function, and its loops, in both of the runs compared */
    bool is_anonymous;   /* it stands for all of a rebuilt file's code that has no symbol */
    const hl_loop *loop; /* NULL unless it is one */
    uint64_t entries, back_edges; /* of a loop: how often it was entered, and went round again */
} hl_measured_code;

typedef HL_ARRAY(hl_measured_code) hl_measured_list;

/* Set the first two members, and zero the rest. */
typedef struct hl_measures {
    hl_symbols *symbols;
    const hl_module_map *other_modules; /* of the run that it will be compared with */

    hl_loop_profile loop_profile;
    hl_mispredictions mispredictions;
    hl_measured_code whole;
    hl_measured_list functions, loops;
} hl_measures;

/* Reads the window, from its start. `progress` may be NULL. Free the measures even on failure. */
hl_status hl_measures_read(hl_measures *measures, hl_reader *reader, const hl_window *window,
                           hl_loop_progress *progress, void *context, hl_error *err);

/* Sets `whole`, `functions` and `loops`, anew, from the code that was read and passes the filter.
 */
hl_status hl_measures_group(hl_measures *measures, const hl_code_filter *filter, hl_error *err);

/* Whether the other run has the same build of the code at that address, or it lies in no file. */
bool hl_measures_share_build(const hl_measures *measures, uint64_t address, uint64_t time);

void hl_measures_free(hl_measures *measures);

#endif
