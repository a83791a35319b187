/* What a sweep is asked to do, by a study file or by options. docs/sweeps.md has the rules. */
#ifndef HL_SIM_STUDY_STUDY_H
#define HL_SIM_STUDY_STUDY_H

#include "sim/study/axis.h"
#include "sim/study/setup.h"

typedef HL_ARRAY(const char *) hl_names;

/* Whatever a layer names replaces what the layers below it say. Zeroed, it names nothing. */
typedef struct hl_layer {
    const char *variant;
    const char *preset; /* with `configs`, the values of the keys that have no axis */
    hl_names configs;
    hl_names engines; /* as hl_engine_set_find takes them */
    hl_axis axes[HL_KEY_COUNT];
} hl_layer;

/* Zero it, and set `setup` to the defaults. The texts given to it must outlive it. */
typedef struct hl_study {
    const char *path; /* of its file, with links resolved; or NULL */
    hl_names traces;
    hl_setup setup;
    hl_layer common;             /* the lowest layer */
    HL_ARRAY(hl_layer) variants; /* each a grid of its own */
    hl_layer overrides;          /* the highest */
    HL_ARRAY(char *) texts;      /* that it owns */
} hl_study;

/*
 * Adds what a study file says to the study. Errors read "a.ini:3: unknown key ...". The caller
 * frees the study either way.
 */
hl_status hl_study_load(hl_study *study, const char *path, hl_error *err);

/*
 * A copy of `text` that the study owns, with `folder` before it unless it starts with a slash. NULL
 * when memory runs out.
 */
const char *hl_study_keep(hl_study *study, const char *folder, const char *text);

/*
 * Gives a key, or "engine", its values, which it must not have yet. Shared objects are looked for
 * from `folder`, which is empty or ends in a slash.
 */
hl_status hl_study_vary(hl_study *study, hl_layer *layer, const char *name, const char *values,
                        const char *folder, hl_error *err);

/*
 * Adds a shared object to the layer's engines, looking for it from `folder`. It is not loaded yet.
 */
hl_status hl_study_add_model(hl_study *study, hl_layer *layer, const char *path, const char *folder,
                             hl_error *err);

/* Gives one value to each key of "key=value,key=value", in place of any that it had. */
hl_status hl_layer_assign(hl_layer *layer, const char *assignments, hl_error *err);

/* Frees what it holds, and zeroes it. */
void hl_study_free(hl_study *study);

#endif
