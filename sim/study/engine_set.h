/* Finds engines by name, and keeps users' shared objects loaded for as long as they are needed. */
#ifndef HL_SIM_STUDY_ENGINE_SET_H
#define HL_SIM_STUDY_ENGINE_SET_H

#include "common/array.h"
#include "sim/engine/engine.h"

typedef struct hl_loaded_engine {
    hl_engine *engine;
    char *path; /* absolute */
} hl_loaded_engine;

/* Zeroed, it is empty. */
typedef HL_ARRAY(hl_loaded_engine) hl_engine_set;

hl_status hl_engine_set_built_in(const hl_engine **out, const char *name, hl_error *err);

/* A name with a slash in it is the path of a shared object. */
hl_status hl_engine_set_find(hl_engine_set *set, const hl_engine **out, const char *name,
                             hl_error *err);

/* NULL for a built-in engine. */
const char *hl_engine_set_path(const hl_engine_set *set, const hl_engine *engine);

void hl_engine_set_free(hl_engine_set *set);

#endif
