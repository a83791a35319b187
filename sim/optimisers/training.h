/*
 * The counts with which one program or library is to be optimised, and its file.
 *
 *     a trace ------ range_counter --------------------------+                 +-- BOLT
 *                                                            +-- hl_training --+
 *     a detector --- path_walker -- table_ranges -- implied -+                 +-- source_profile
 */
#ifndef HL_SIM_OPTIMISERS_TRAINING_H
#define HL_SIM_OPTIMISERS_TRAINING_H

#include "models/ranges/range_profile.h"
#include "traces/import/elf_code.h"
#include "traces/symbols/image.h"

/* Zeroed, it can be freed. */
typedef struct hl_training {
    hl_module module; /* its first segment of code, where it was linked */
    hl_elf_code code;
    hl_image image;
    hl_module_ranges counts;  /* by the addresses for which it was linked, not by offsets */
    HL_ARRAY(char *) remarks; /* for the user; a warning says that it is one */
} hl_training;

/*
 * The module that `name` stands for: by its path, its file's name, or that name up to a dot. For
 * NULL it is the program: the first that is not named as a library is, or else the first. *found is
 * NULL if there is none. Fails if the name fits several builds.
 */
hl_status hl_training_choose(const hl_module_map *modules, const char *name,
                             const hl_module **found, hl_error *err);

/*
 * Opens the module's file, or the copy of it among `binaries`, which may be NULL. Fails unless that
 * is the build that ran. The caller frees the training even then.
 */
hl_status hl_training_open(hl_training *training, const hl_module *module,
                           const hl_binaries *binaries, hl_error *err);

typedef enum hl_training_presence {
    HL_TRAINING_ABSENT,
    HL_TRAINING_REBUILT, /* only another build ran, from the same path */
    HL_TRAINING_PRESENT,
} hl_training_presence;

/* Whether the training's build is among the modules. */
hl_training_presence hl_training_look_in(const hl_training *training, const hl_module_map *modules);

/* Adds what an exact profile has of the training's build. */
hl_status hl_training_add_exact(hl_training *training, const hl_range_profile *profile,
                                hl_error *err);

/* The same for a profile of a table's entries, along with the calls that those imply. */
hl_status hl_training_add_table(hl_training *training, const hl_range_profile *profile,
                                hl_error *err);

/* Takes over the text, which is NULL if memory ran out. */
hl_status hl_training_remark(hl_training *training, char *text, hl_error *err);

void hl_training_free(hl_training *training);

#endif
