/* The paths that ran while each lock was held, in a run that was recorded with --sync. */
#ifndef HL_SIM_THREADS_SECTIONS_H
#define HL_SIM_THREADS_SECTIONS_H

#include "models/profile/profile.h"
#include "sim/threads/names.h"

/* An execution is inside a critical section if its latch is, in whatever call frame. */
typedef struct hl_section_path {
    uint32_t section;
    uint32_t path; /* in the profile of its lock's process */
    uint64_t count, instructions;
} hl_section_path;

/* All the holds of one lock that began at one site. */
typedef struct hl_section {
    uint32_t object, site;
    uint64_t acquisitions;
    uint64_t instructions; /* that the holders ran, in paths or not */
    size_t first_path, paths;
} hl_section;

typedef struct hl_sections {
    HL_ARRAY(hl_section) sections;   /* most instructions first */
    HL_ARRAY(hl_section_path) paths; /* by section, then most instructions first */
    HL_ARRAY(hl_profile *) profiles; /* by process; NULL for one that has no section */
} hl_sections;

/* Reads the run's traces, if it has any. Needs HL_KEEP_LOCKS. Free the result even on failure. */
hl_status hl_sum_sections(hl_sections *result, hl_thread_run *run, const hl_selection *selection,
                          hl_error *err);

/* Frees the lists and the profiles. */
void hl_sections_free(hl_sections *result);

#endif
