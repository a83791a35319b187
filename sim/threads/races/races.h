/*
 * What Helgrind or DRD found in one run of a program, over all its processes. Zero an hl_races,
 * read each XML file into it (document.h), and finish it (groups.h). Its strings and stacks live as
 * long as it does, and a string that is not known is NULL.
 */
#ifndef HL_SIM_THREADS_RACES_RACES_H
#define HL_SIM_THREADS_RACES_RACES_H

#include <stdio.h>

#include "common/array.h"
#include "common/error.h"
#include "common/index.h"

typedef struct hl_race_frame {
    uint64_t address;
    const char *function, *module, *file;
    unsigned line;
} hl_race_frame;

typedef struct hl_race_stack {
    hl_race_frame *frames; /* innermost first */
    size_t depth;
} hl_race_stack;

typedef enum hl_race_action {
    HL_RACE_UNKNOWN,
    HL_RACE_READ,
    HL_RACE_WRITE,
} hl_race_action;

typedef struct hl_race_access {
    hl_race_action action;
    unsigned size, thread; /* 0 if unknown */
    const char *thread_name;
    bool exact; /* if not, it lay somewhere between `stack` and `until`, and either may be empty */
    hl_race_stack stack, until;
    const char *pattern;      /* its innermost frame, as a suppression would name it */
    const char *source;       /* the text of its site's line */
    bool after_atomic_pragma; /* whether the line before that is `#pragma omp atomic` */
} hl_race_access;

typedef enum hl_race_storage {
    HL_STORAGE_UNKNOWN,
    HL_STORAGE_GLOBAL,
    HL_STORAGE_STACK,
    HL_STORAGE_HEAP,
} hl_race_storage;

typedef struct hl_race_variable {
    const char *name; /* never NULL: "queue.slots[]", "the block from main (a.c:17)" */
    bool is_named;    /* whether that is its name in the source */
    hl_race_storage storage;
    const char *file; /* where it was declared or allocated */
    unsigned line;
    hl_race_stack allocation;
} hl_race_variable;

/* Why a race may be a false alarm. Races are ranked in this order. */
typedef enum hl_race_doubt {
    HL_DOUBT_NONE,
    HL_DOUBT_HIDDEN_ORDER,
    HL_DOUBT_REGION,
    HL_DOUBT_REGION_EDGE,
    HL_DOUBT_ATOMIC,
    HL_DOUBT_RUNTIME,
} hl_race_doubt;

/* All the reports on one variable and one pair of lines. The accesses are those of one of them. */
typedef struct hl_race {
    hl_race_variable variable;
    hl_race_access accesses[2]; /* the one that was caught, and the earlier one */
    uint64_t count;             /* how often the tool caught it */
    hl_race_doubt doubt;
    const char *suppression;
    const char *key; /* what its reports have in common */
    size_t process;  /* its place in `processes` */
    size_t creators; /* how many of `creators` were known when it was caught */
} hl_race;

/* A complaint of any other kind, known or not. */
typedef struct hl_race_problem {
    const char *kind, *message; /* never NULL */
    hl_race_stack stack;
    uint64_t count;
    const char *key;
} hl_race_problem;

typedef struct hl_race_suppressed {
    const char *name;
    uint64_t count;
    bool is_shipped; /* with Valgrind or hotloop, rather than written by the user */
} hl_race_suppressed;

typedef struct hl_race_process {
    uint64_t pid;
    const char *flaw;
    bool is_cut, has_started;
} hl_race_process;

/* A file of code that a process had loaded, and that has not changed since. */
typedef struct hl_race_module {
    size_t process;
    const char *path;
    uint64_t bias; /* an address in the process, less the same address in the file */
} hl_race_module;

/* A frame of the program's own that was on the stack when a thread was created. */
typedef struct hl_race_creator {
    size_t process;
    hl_race_frame frame;
} hl_race_creator;

typedef struct hl_races {
    const char *tool, *command; /* those of the first file */
    const char *flaw;           /* why there may be more than this; NULL if it is complete */
    bool has_exited;            /* false if the program was killed, or only its XML was read */
    int exit_status;
    HL_ARRAY(hl_race) races;
    HL_ARRAY(hl_race_problem) problems;
    HL_ARRAY(hl_race_suppressed) suppressed;
    HL_ARRAY(hl_race_process) processes; /* one for each file */
    HL_ARRAY(hl_race_module) modules;    /* these two are empty in XML from a plain Valgrind */
    HL_ARRAY(hl_race_creator) creators;

    hl_index race_index, problem_index;
    HL_ARRAY(void *) owned;
    bool exhausted; /* memory ran out */
} hl_races;

/* Frees all that the races own, and leaves them zeroed. */
void hl_races_free(hl_races *races);

/* How many reports the user's own suppressions hid. */
uint64_t hl_races_hidden(const hl_races *races);

/* Whether the program's author wrote it; see traces/symbols/own_code.h. */
bool hl_race_frame_is_own(const hl_race_frame *frame);

/* The innermost frame that is the program's own, else the innermost; all NULL if there is none. */
hl_race_frame hl_race_site(hl_race_stack stack);

/* The same for an access, which has none unless it is exact. */
hl_race_frame hl_race_access_site(const hl_race_access *access);

/* What follows the last '/' of a path, within that path; "" for NULL. */
const char *hl_race_file_name(const char *path);

/* Whether the text, which may be NULL, holds any of the parts, which end in NULL. */
bool hl_race_text_holds(const char *text, const char *const *parts);

/* These four return constant text. */
const char *hl_race_kind(const hl_race *race); /* "write-write", "read-write" or "unknown" */
const char *hl_race_action_name(hl_race_action action); /* "read" or "write"; NULL if unknown */
const char *
hl_race_storage_name(hl_race_storage storage);         /* "global", "stack", "heap", "unknown" */
const char *hl_race_doubt_reason(hl_race_doubt doubt); /* a sentence; NULL for HL_DOUBT_NONE */

/* The rest is for filling the races. When memory runs out, these set `exhausted` and carry on. */

/* Takes over memory from malloc, to be freed with the races, and returns it; NULL on failure. */
void *hl_races_own(hl_races *races, void *memory);

/* Like sprintf, into memory that the races own; "" on failure. */
const char *hl_races_format(hl_races *races, const char *format, ...) HL_PRINTF(2, 3);

/* A copy that the races own; NULL for NULL. */
const char *hl_races_copy(hl_races *races, const char *text);

#endif
