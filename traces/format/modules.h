/* Which file's code lay at which address, and when. Time is counted in branches. */
#ifndef HL_TRACES_FORMAT_MODULES_H
#define HL_TRACES_FORMAT_MODULES_H

#include <stdint.h>

#include "common/array.h"
#include "common/error.h"

enum {
    HL_MAX_FILE_ID = 64,
    HL_MAX_MODULES = 1 << 16
};

/* What tells one build of a file from another. Trace files store the kinds' numbers. */
typedef struct hl_file_id {
    enum {
        HL_ID_NONE,    /* the file could not be read */
        HL_ID_BUILD,   /* its GNU build id */
        HL_ID_CONTENT, /* a hash of all of it, where it has no build id */
    } kind;
    uint8_t size, bytes[HL_MAX_FILE_ID];
} hl_file_id;

/* Whether both have the same kind and bytes. */
bool hl_file_id_equal(const hl_file_id *a, const hl_file_id *b);

/* One executable mapping. */
typedef struct hl_module {
    const char *path;    /* empty for generated code */
    uint64_t start, end; /* end is exclusive */
    uint64_t offset;     /* of `start` in the file */
    hl_file_id id;
} hl_module;

typedef struct hl_mapped_module {
    hl_module module;
    HL_ARRAY(uint64_t) times; /* each time that it was mapped, ascending */
    uint32_t layer;           /* 0, or more than that of any other code that lay here before */
} hl_mapped_module;

/* Zeroed, it is empty. */
typedef struct hl_module_map {
    HL_ARRAY(hl_mapped_module) modules; /* distinct, in order of first appearance */
    HL_ARRAY(uint64_t) overlays;        /* the times at which code replaced other code */
    uint64_t latest;
} hl_module_map;

/* Copies the module. Times must not decrease. A later mapping hides what it overlaps. */
hl_status hl_module_map_add(hl_module_map *map, const hl_module *module, uint64_t time,
                            hl_error *err);

/* Adds every mapping of another map, `delay` branches later than it has them. */
hl_status hl_module_map_append(hl_module_map *map, const hl_module_map *later, uint64_t delay,
                               hl_error *err);

/*
 * What held `address` for branch number `time`; or else, as a branch's target is mapped only after
 * the branch, what first holds it later; or else NULL.
 */
const hl_mapped_module *hl_module_map_find(const hl_module_map *map, uint64_t address,
                                           uint64_t time);

/*
 * How often code has replaced other code up to `time`. Between two times with the same result, no
 * address changes its meaning.
 */
size_t hl_module_map_epoch(const hl_module_map *map, uint64_t time);

/* Frees the modules and their paths. */
void hl_module_map_free(hl_module_map *map);

#endif
