/* Describes the paths of one trace in terms that another run, or another build, can recognise. */
#ifndef HL_SIM_PATHS_LANDMARKS_H
#define HL_SIM_PATHS_LANDMARKS_H

#include "common/numbering.h"
#include "models/profile/profile.h"
#include "traces/symbols/symbols.h"

/* The best that is known of some code. Each is better than the one before. */
typedef enum hl_knowledge {
    HL_KNOWN_BY_CODE, /* the distances between its branches */
    HL_KNOWN_BY_NAME, /* those, and its function */
    HL_KNOWN_BY_SOURCE,
    HL_KNOWN_BY_ADDRESS, /* both traces have this very build, or it lies in no file */
} hl_knowledge;

/* The terms in which to describe a path. */
typedef struct hl_terms {
    hl_knowledge knowledge;
    bool with_columns, with_callers; /* of source; the callers are those of inlined functions */
} hl_terms;

typedef struct hl_path_print {
    uint64_t shape;       /* a hash of what an edit elsewhere leaves alone */
    uint64_t spans;       /* a hash of its functions' lengths in lines */
    size_t first, length; /* in `places`: what such an edit shifts, but keeps in order */
} hl_path_print;

/* Set the first four, and zero the rest. */
typedef struct hl_landmarks {
    const hl_profile *profile;
    hl_symbols *symbols;
    const hl_module_map *modules, *other_modules;
    HL_ARRAY(int64_t) places; /* empty it once no print needs it */
    hl_numbering addresses;   /* address, epoch */
    HL_ARRAY(struct hl_landmark) landmarks;
    HL_ARRAY(struct hl_landmark_line) lines;
} hl_landmarks;

/* Both are false when memory runs out. */
bool hl_landmarks_assess(hl_landmarks *landmarks, const hl_path *path, hl_knowledge *knowledge);

/* The terms may ask for no more than is known of the path. */
bool hl_landmarks_print(hl_landmarks *landmarks, const hl_path *path, hl_terms terms,
                        hl_path_print *print);

void hl_landmarks_free(hl_landmarks *landmarks);

#endif
