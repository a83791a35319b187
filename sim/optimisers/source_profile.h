/*
 * Counts by source line, as compilers' sample profiles have them. A line is counted
 * from the one that declares its function, so that edits elsewhere in the file do no harm. Code
 * that was inlined is counted apart for each call that it stands for:
 *
 *     main                     an instance, entered once
 *         2: 1000              its third line ran 1,000 times
 *         3: sum               an instance that was inlined in its fourth
 *             1: 1000
 *             2: 0             a line that never ran, in a function that did
 *
 * A line has the count of its most frequent instruction. Copies of a whole function add up.
 */
#ifndef HL_SIM_OPTIMISERS_SOURCE_PROFILE_H
#define HL_SIM_OPTIMISERS_SOURCE_PROFILE_H

#include "common/numbering.h"

typedef struct hl_line_place {
    uint16_t offset;        /* from the function's first line, modulo 2^16 */
    uint32_t discriminator; /* tells the blocks of one line apart */
} hl_line_place;

typedef struct hl_source_instance {
    uint32_t name;
    uint32_t parent;    /* 0 unless it was inlined */
    hl_line_place call; /* in its parent */
    uint64_t entries;   /* 0 if it was inlined */
    uint64_t total;     /* its bytes of code times their counts, with all that is inlined in it */
    uint32_t first_line, first_child, next;
} hl_source_instance;

typedef struct hl_counted_line {
    hl_line_place place;
    uint64_t count;
    uint32_t first_callee, next;
    uint32_t copy;    /* of the whole function, as last counted */
    uint64_t earlier; /* the part of `count` that came from the copies before that */
} hl_counted_line;

typedef struct hl_line_callee {
    uint32_t name;
    uint64_t count;
    bool is_indirect;
    uint32_t next;
} hl_line_callee;

/* Its lists are linked by index and end with 0, so no array's item 0 is a member of one. */
typedef struct hl_source_profile {
    HL_ARRAY(char *) names;                 /* mangled */
    HL_ARRAY(hl_source_instance) instances; /* the children of item 0 are the functions that ran */
    HL_ARRAY(hl_counted_line) lines;
    HL_ARRAY(hl_line_callee) callees;

    hl_index name_index;
    hl_numbering instance_numbers, line_numbers, callee_numbers;
} hl_source_profile;

/* Makes an empty one, which the caller frees. False when memory runs out. */
bool hl_source_profile_init(hl_source_profile *profile);

/* These three find an item, or add it with no counts. They return 0 when memory runs out. */
uint32_t hl_source_profile_instance(hl_source_profile *profile, uint32_t parent, hl_line_place call,
                                    const char *name);
uint32_t hl_source_profile_line(hl_source_profile *profile, uint32_t instance, hl_line_place place);
uint32_t hl_source_profile_callee(hl_source_profile *profile, uint32_t line, uint32_t name);

void hl_source_profile_free(hl_source_profile *profile);

#endif
