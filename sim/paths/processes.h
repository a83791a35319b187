/*
 * Which of a run's processes a command reads, grouped by program. docs/command-line.md has the
 * rules.
 *
 *     run.hlt    sh      --+                    worker: run.2.hlt, run.3.hlt
 *     run.1.hlt  sh        +-- programs, the    sh:     run.hlt, run.1.hlt
 *     run.2.hlt  worker    |   busiest first
 *     run.3.hlt  worker  --+
 *
 * One reader takes all the processes of a program in turn. So a path or a loop that several workers
 * ran is counted as one, and whatever analyses a trace can analyse a program.
 */
#ifndef HL_SIM_PATHS_PROCESSES_H
#define HL_SIM_PATHS_PROCESSES_H

#include "common/text.h"
#include "traces/events/run_files.h"
#include "traces/format/reader.h"
#include "traces/symbols/binaries.h"

/* The chosen processes that ran one program. Work is measured in instructions. */
typedef struct hl_program {
    const char *name;
    HL_ARRAY(const hl_run_file *) processes; /* in the run's order; never empty */
    const hl_run_file *busiest;
    uint64_t work;
} hl_program;

/* Zeroed, it can be freed. */
typedef struct hl_processes {
    hl_named_runs found;
    const hl_run_files *run;       /* with all its files, chosen or not */
    HL_ARRAY(hl_program) programs; /* the busiest first; never empty */
    const hl_run_file **items;     /* the chosen processes, in the run's order */
    size_t count, capacity;
    bool is_alone; /* one process, chosen by number or without others: only its own flaw counts */
    char *flaw;    /* NULL, or why results from them are incomplete */
    char *remark;  /* NULL, or which one hl_processes_keep_one kept, and why */
} hl_processes;

/*
 * Finds the run that a trace stands for, and chooses those of its processes that have this number
 * or program; all of them for NULL. Free the result even if this fails.
 */
hl_status hl_processes_choose(hl_processes *chosen, const char *path, const char *wanted,
                              hl_error *err);

/* Chooses the process of that very file, even if it is its run's first. */
hl_status hl_processes_choose_own(hl_processes *chosen, const char *path, hl_error *err);

/* What a process should have, if it is to be the only one read. Each may be NULL. */
typedef struct hl_process_needs {
    const char *program;  /* preferred to any other */
    const char *function; /* that it enters */
    const hl_binaries *binaries;
} hl_process_needs;

/* Keeps only the busiest of those that meet the needs, or else of all. */
hl_status hl_processes_keep_one(hl_processes *chosen, const hl_process_needs *needs, hl_error *err);

/* Fails if a process that is missing from the run did more work than any that is there. */
hl_status hl_processes_check_busiest(const hl_processes *chosen, hl_error *err);

/* The instructions of all the chosen processes. */
uint64_t hl_processes_work(const hl_processes *chosen);

/* The process that did most work, of all that are chosen. */
const hl_run_file *hl_processes_busiest(const hl_processes *chosen);

/*
 * Opens a reader on all of a program's processes, with the flaw of the whole choice. Unless the
 * program has just one, the window must be zeroed. The caller closes *out, even on failure.
 */
hl_status hl_processes_open(hl_reader **out, const hl_processes *chosen, const hl_program *program,
                            const hl_window *window, hl_error *err);

/* The chosen program of that name; NULL if there is none. */
const hl_program *hl_processes_find_program(const hl_processes *chosen, const char *name);

void hl_processes_free(hl_processes *chosen);

/* What stands between NAME and .hlt in its file's name: "2", or "1.2" under MPI; "0" if nothing. */
hl_digits hl_process_number(const hl_run_file *process);

/* The file name of its program, or of its trace if that names none. It lives as long as `process`.
 */
const char *hl_process_program(const hl_run_file *process);

#endif
