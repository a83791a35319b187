/* Which parts of a 32-bit Arm file are Thumb code. A trace's addresses are even, and do not say. */
#ifndef HL_TRACES_SYMBOLS_THUMB_H
#define HL_TRACES_SYMBOLS_THUMB_H

#include <libelf.h>

#include "common/array.h"

/* It holds up to the next one. */
typedef struct hl_thumb_change {
    uint64_t start;
    bool is_thumb;
    bool is_end; /* of a function, so one that starts there overrides it */
} hl_thumb_change;

/* Zeroed, it has no Thumb code. */
typedef HL_ARRAY(hl_thumb_change) hl_thumb_map;

/*
 * Adds what the file says, if it is for Arm, with `bias` added to its addresses. That is exact
 * unless the file is stripped; then the code between its exported functions is taken to be like
 * most of them. False when memory runs out.
 */
bool hl_thumb_map_add(hl_thumb_map *map, Elf *elf, uint64_t bias);

bool hl_thumb_map_is_thumb(const hl_thumb_map *map, uint64_t address);

/*
 * Whether `code`, which starts at `start`, has a branch at `last` if it is read as Thumb, or as
 * Arm. For a branch that ran, that tells the two apart where the map can only guess.
 */
bool hl_thumb_finds_branch(bool as_thumb, const uint8_t *code, size_t size, uint64_t start,
                           uint64_t last);

void hl_thumb_map_free(hl_thumb_map *map);

#endif
