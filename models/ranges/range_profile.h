/*
 * What an optimiser wants to know of a run: how often each range of code ran straight through, and
 * how often each branch was taken. A processor's branch records give samples of the same.
 *
 *     0x100  cmp  ...           range  0x100 to 0x108
 *     0x104  je   0x120  N      taken  0x108 to 0x130
 *     0x108  jmp  0x130
 *
 * Code is known by its module and its offset in that module's file. So the counts of processes add
 * up wherever they loaded it, and no file is needed to make them. range_counter.h fills a profile
 * from a trace, and table_ranges.h from a detector's entries.
 */
#ifndef HL_MODELS_RANGES_RANGE_PROFILE_H
#define HL_MODELS_RANGES_RANGE_PROFILE_H

#include "common/numbering.h"
#include "traces/format/branch.h"
#include "traces/format/modules.h"

/* In place of one end of a branch. */
#define HL_IN_OTHER_MODULE UINT64_MAX
#define HL_UNKNOWN_TARGET (UINT64_MAX - 1) /* of an entry's return or indirect jump */

/* Consecutive instructions. Every conditional branch among them but the last was not taken. */
typedef struct hl_counted_range {
    uint64_t first, last; /* where its first and last instructions start */
    uint64_t count;
    bool after_return; /* the instruction before `first` is the call that returned to it */
    bool stops_short;  /* `last` was reached, but runs as the first of another range */
} hl_counted_range;

typedef struct hl_taken_branch {
    uint64_t from, to;
    uint64_t count;
    hl_kind kind; /* any but HL_NOT_TAKEN */
} hl_taken_branch;

/* The counts of one file, in the order in which they were first added. Zeroed, it is empty. */
typedef struct hl_module_ranges {
    char *path; /* empty for all the code that lies in no file, whose offsets are its addresses */
    hl_file_id id;
    HL_ARRAY(hl_counted_range) ranges;
    HL_ARRAY(hl_taken_branch) branches; /* one between two modules is in both */
    hl_numbering range_numbers, branch_numbers;
} hl_module_ranges;

/* These two add to the count of an equal one, if there is one. False when memory runs out. */
bool hl_module_ranges_add_range(hl_module_ranges *module, hl_counted_range range);
bool hl_module_ranges_add_branch(hl_module_ranges *module, hl_taken_branch branch);

void hl_module_ranges_free(hl_module_ranges *module);

/* Zeroed, it is empty. */
typedef HL_ARRAY(hl_module_ranges) hl_range_profile;

/*
 * The same two for a process's addresses, as `map` had them at that branch number. It may be NULL.
 * A range that runs backwards or out of its module, as in a trace that lacks branches, is left out.
 */
bool hl_range_profile_add_range(hl_range_profile *profile, const hl_module_map *map, uint64_t time,
                                hl_counted_range range);
bool hl_range_profile_add_branch(hl_range_profile *profile, const hl_module_map *map, uint64_t time,
                                 hl_taken_branch branch);

/* The counts of that module's build, or of its path if it has no id; NULL if there are none. */
hl_module_ranges *hl_range_profile_find(const hl_range_profile *profile, const hl_module *module);

void hl_range_profile_free(hl_range_profile *profile);

#endif
