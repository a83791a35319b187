/*
 * Names a run's stacks and objects, each when it is first asked about. Stack 0 is the empty one.
 * What is returned lives as long as the run. Without memory, names are unknown.
 */
#ifndef HL_SIM_THREADS_NAMES_H
#define HL_SIM_THREADS_NAMES_H

#include "sim/threads/run.h"

/* A line of a function, or without lines, an instruction. It is the same in every process. */
typedef struct hl_code_site {
    uint32_t number;      /* from 0, which is the unknown site */
    const char *function; /* NULL for the unknown site; "xz+0x4290" without a symbol */
    const char *module;   /* NULL if unknown */
    const char *file;     /* likewise */
    unsigned line;
    char *where; /* "queue.c:41", or else "xz+0x4308"; NULL for the unknown site */
} hl_code_site;

/* The innermost call that is the program's own, rather than std::mutex's or the system's. */
const hl_code_site *hl_run_site(hl_thread_run *run, uint32_t stack);

/* The site whose `number` this is. */
const hl_code_site *hl_run_site_numbered(const hl_thread_run *run, uint32_t number);

/* Innermost first, from the stack's site out to main or the thread's function, inlined ones too. */
typedef struct hl_code_sites {
    const hl_code_site *items[2 * HL_MAX_STACK];
    size_t count;
} hl_code_sites;

/* Fills `callers` from a stack, without the frames of runtimes. */
void hl_run_callers(hl_thread_run *run, uint32_t stack, hl_code_sites *callers);

/* "queue.lock", "forks[3]"; NULL if the object is in no variable that has a symbol. */
const char *hl_run_variable(hl_thread_run *run, uint32_t number);

/* The variable, or else "mutex #2 allocated at a.c:12", "MPI_Recv", "thread 2". Never NULL. */
const char *hl_run_object_label(hl_thread_run *run, uint32_t number);

/* What the object and others like it are called: "mutex", "omp barrier". */
const char *hl_run_object_noun(const hl_thread_run *run, uint32_t number);

/* The rest is for loading. */

/* Gives a run its empty `names`. Call it before any other function here. */
hl_status hl_run_names_create(hl_thread_run *run, hl_error *err);

/* Gives a stack of a process its number in the run. False when memory runs out. */
bool hl_run_add_stack(hl_thread_run *run, uint32_t process, hl_stack stack, uint64_t position,
                      uint32_t *number);

/* The same for the site of the OpenMP region that the event begins. */
bool hl_run_add_region(hl_thread_run *run, uint32_t process, const hl_event *event,
                       uint32_t *number);

/* Frees the run's stacks and sites, if it has any. */
void hl_run_names_free(hl_thread_run *run);

#endif
