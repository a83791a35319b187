/*
 * Describes a path in terms that hold in another run or another build, so that diff.c can find the
 * same path in two traces.
 *
 * A fingerprint has two parts. Its shape is a hash of what an edit elsewhere in the function leaves
 * alone: the function's name, and each branch's column and outcome. Its positions are what such an
 * edit shifts but keeps in order: each branch's line, counted from the start of its function.
 *
 *     before                         after a line is added above the loop
 *     10  int f(void) {              10  int f(void) {
 *     12      while (p) {            13      while (p) {
 *     13          if (p->key) ...    14          if (p->key) ...
 *     positions: 2, 3                positions: 3, 4; the same shape
 *
 * Code without source lines is described by the distances between its branches instead.
 */
#ifndef HL_SIM_PATHS_FINGERPRINT_H
#define HL_SIM_PATHS_FINGERPRINT_H

#include "common/numbering.h"
#include "models/profile/profile.h"
#include "traces/symbols/symbols.h"

/* What some code can be recognised by. Each is surer than the one before. */
typedef enum hl_known_by {
    HL_KNOWN_BY_CODE,    /* the distances between its branches */
    HL_KNOWN_BY_NAME,    /* those, and its function's name */
    HL_KNOWN_BY_SOURCE,  /* its source lines */
    HL_KNOWN_BY_ADDRESS, /* both traces have this very build, or it lies in no file */
} hl_known_by;

/* What goes into a fingerprint. */
typedef struct hl_fingerprint_basis {
    hl_known_by known_by;
    bool with_columns; /* of source lines */
    bool with_callers; /* the lines at which its inlined functions were called */
} hl_fingerprint_basis;

typedef struct hl_fingerprint {
    uint64_t shape;
    uint64_t spans;       /* a hash of its functions' lengths in lines, which tells of an edit */
    size_t first, length; /* its part of the fingerprinter's `positions` */
} hl_fingerprint;

/* For the paths of one trace. Set the first four members, and zero the rest. */
typedef struct hl_fingerprinter {
    const hl_profile *profile;
    hl_symbols *symbols;
    const hl_module_map *modules;
    const hl_module_map *other_modules; /* of the trace that it is compared with */

    HL_ARRAY(int64_t) positions; /* of all fingerprints; the caller may empty it between uses */
    hl_numbering addresses;      /* (address, epoch) gives its place in `locations` */
    HL_ARRAY(struct hl_location) locations;
    HL_ARRAY(struct hl_frame_position) lines;
} hl_fingerprinter;

/* Gives the surest basis that the path allows. False when memory runs out. */
bool hl_path_known_by(hl_fingerprinter *maker, const hl_path *path, hl_known_by *known_by);

/*
 * Appends the path's positions to maker->positions. The basis may be no surer than hl_path_known_by
 * gave. False when memory runs out.
 */
bool hl_path_fingerprint(hl_fingerprinter *maker, const hl_path *path, hl_fingerprint_basis basis,
                         hl_fingerprint *fingerprint);

void hl_fingerprinter_free(hl_fingerprinter *maker); /* accepts a zeroed one */

#endif
