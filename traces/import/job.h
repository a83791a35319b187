/* One import in progress: where an importer takes its input from, and puts its branches. */
#ifndef HL_TRACES_IMPORT_JOB_H
#define HL_TRACES_IMPORT_JOB_H

#include "traces/format/writer.h"
#include "traces/import/elf_code.h"
#include "traces/import/input.h"
#include "traces/import/request.h"

typedef struct hl_import_job {
    const hl_import_request *request;
    hl_input *input;          /* NULL for a folder, which only drmemtrace takes */
    hl_elf_code code;         /* empty without an ELF file */
    const char *architecture; /* NULL if unknown; fixed once anything is added */
    hl_import_result result;  /* so far */
    hl_writer *writer;        /* NULL until anything is added */
    bool output_failed;       /* so the input is not to blame */
} hl_import_job;

/* The line is valid during the call, which may change it. */
typedef hl_status hl_line_taker(void *context, char *line, hl_error *err);

/* Calls `take` with each line of the input, and stops at its first failure. */
hl_status hl_import_job_read_lines(hl_import_job *job, hl_line_taker *take, void *context,
                                   hl_error *err);

/*
 * Whether the input ended within the line just read, as when a simulator is killed. If so, this
 * also marks the trace as incomplete.
 */
bool hl_import_job_line_is_cut(hl_import_job *job);

/* Fails if this file, or standard input for "-", is the one that the job will write. */
hl_status hl_import_job_check_not_output(const hl_import_job *job, const char *source,
                                         hl_error *err);

/* Fails where the count does not fit a branch's `insns`. */
hl_status hl_import_job_check_insns(uint64_t insns, hl_error *err);

/* Writes a branch, and now and then reports progress. The first write creates the file. */
hl_status hl_import_job_add(hl_import_job *job, uint32_t thread, hl_branch branch, hl_error *err);

/* Adds a branch of thread 1 that accounts for `*insns` instructions, and zeroes that count. */
hl_status hl_import_job_add_counted(hl_import_job *job, hl_branch branch, uint64_t *insns,
                                    hl_error *err);

/* Notes that branches are missing before the next one. */
hl_status hl_import_job_add_gap(hl_import_job *job, hl_error *err);

/* Call once for a thread, with the instructions that it retired after its last branch. */
hl_status hl_import_job_end_thread(hl_import_job *job, uint32_t thread, uint64_t insns,
                                   hl_error *err);

/* Call once, after the last branch. Writes the ending, and gives the file its name. */
hl_status hl_import_job_finish(hl_import_job *job, hl_error *err);

#endif
