/*
 * Finds engines by name. Keeps users' shared objects loaded for as long as they are needed, and
 * knows a hash of what each engine loads when it runs.
 */
#ifndef HL_SIM_STUDY_ENGINE_SET_H
#define HL_SIM_STUDY_ENGINE_SET_H

#include "common/array.h"
#include "sim/engine/engine.h"

/* An engine that can change while hotloop does not: a user's shared object, or the RTL. */
typedef struct hl_loaded_engine {
    const hl_engine *engine;
    hl_engine *plugin; /* the same, if it is a user's; else NULL */
    char *path;        /* absolute; or a built-in engine's name */
    char hash[17];     /* in hexadecimal */
} hl_loaded_engine;

/* Zeroed, it is empty. */
typedef HL_ARRAY(hl_loaded_engine) hl_engine_set;

/* Finds a built-in engine, in any letter case. HL_MISUSE, naming the nearest, if there is none. */
hl_status hl_engine_set_built_in(const hl_engine **out, const char *name, hl_error *err);

/*
 * Finds a built-in engine or, if the name has a slash in it, loads that shared object unless it is
 * loaded already. The engine is valid until the set is freed.
 */
hl_status hl_engine_set_find(hl_engine_set *set, const hl_engine **out, const char *name,
                             hl_error *err);

/* What the set has of an engine. If that loads nothing, the path is NULL and the hash empty. */
const hl_loaded_engine *hl_engine_set_loaded(const hl_engine_set *set, const hl_engine *engine);

/* Unloads the engines, of which no instance may be left, and empties the set. */
void hl_engine_set_free(hl_engine_set *set);

#endif
