/*
 * The intervals that SimPoint has chosen to stand for a trace. It is told to save them beside the
 * trace, so that NAME.simpoints names all four files:
 *
 *     NAME.hlt
 *     NAME.bb           the vectors, whose first line says how the trace was cut
 *     NAME.simpoints    lines of "INTERVAL CLUSTER"
 *     NAME.weights      lines of "WEIGHT CLUSTER"
 */
#ifndef HL_TRACES_IMPORT_SIMPOINTS_H
#define HL_TRACES_IMPORT_SIMPOINTS_H

#include <linux/limits.h>

#include "common/array.h"
#include "traces/format/reader.h"

enum {
    HL_MAX_SIMPOINTS = 10000
};

typedef struct hl_simpoint {
    uint64_t interval; /* from 0 */
    double weight;     /* above 0; those of a trace add up to 1 */
} hl_simpoint;

/* In order of their intervals, each of which comes once. */
typedef HL_ARRAY(hl_simpoint) hl_simpoints;

typedef struct hl_simpoint_files {
    char trace[PATH_MAX], vectors[PATH_MAX], points[PATH_MAX], weights[PATH_MAX];
} hl_simpoint_files;

/* Whether the path ends in ".simpoints". If so, and `files` is not NULL, names the four. */
bool hl_simpoint_files_of(const char *path, hl_simpoint_files *files);

/*
 * A run's first trace stands for its busiest process, but stored results must name the file itself.
 * Fails, saying what to rename, unless `process`, the file that a command chose, is the trace.
 */
hl_status hl_simpoint_files_check(const hl_simpoint_files *files, const char *process,
                                  hl_error *err);

/* Reads at least one. Errors read "a.weights: line 3: ...". The caller frees `items` either way. */
hl_status hl_simpoints_read(hl_simpoints *simpoints, const char *points, const char *weights,
                            hl_error *err);

/* HL_MISUSE unless that part of a trace can be cut into intervals of so many instructions. */
hl_status hl_simpoints_check_window(const hl_window *window, uint64_t interval, hl_error *err);

/* The first line of the vectors, without its ending. It is a comment, which SimPoint skips. */
typedef struct hl_vectors_header {
    char text[256];
} hl_vectors_header;

hl_vectors_header hl_simpoints_header(const hl_reader *trace, const hl_window *window,
                                      uint64_t interval);

/*
 * SimPoint's own files do not say how long an interval is, nor where the first starts. Fails unless
 * the vectors, which may have been compressed to NAME.bb.gz, begin with this header.
 */
hl_status hl_simpoints_check_header(const hl_simpoint_files *files, const hl_vectors_header *wanted,
                                    hl_error *err);

/* Whether a last interval with only so many instructions counts as one. */
static inline bool hl_simpoints_keep_last(uint64_t insns, uint64_t interval)
{
    return insns >= interval - interval / 2;
}

#endif
