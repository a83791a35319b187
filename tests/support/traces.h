/* Small traces for C tests, made through the real importer and writer. */
#ifndef HL_TESTS_SUPPORT_TRACES_H
#define HL_TESTS_SUPPORT_TRACES_H

#include "common/array.h"
#include "models/profile/profile.h"
#include "traces/format/reader.h"

typedef struct trace_line {
    uint32_t thread;
    hl_branch branch;
    bool after_gap;
} trace_line;

/* Zeroed, it is empty; free(items) releases it. */
typedef HL_ARRAY(trace_line) trace_lines;

void add_line(trace_lines *lines, uint32_t thread, uint64_t pc, hl_kind kind, uint64_t next,
              uint32_t insns);

/*
 * A seeded walk through a made-up program with loops, indirect jumps and recursion, on up to
 * `threads` threads, with traps and a few returns that match no call.
 */
trace_lines random_lines(uint64_t seed, size_t count, uint32_t threads);

/* These two write a scratch file, replacing the one before, and return its path. */
const char *trace_of_lines(const trace_lines *lines);
const char *trace_of_text(const char *text);

/* The window may be NULL. */
trace_lines lines_of_trace(const char *path, const hl_window *window);
hl_profile *profile_of_trace(const char *path, const hl_window *window);
hl_profile *profile_under(hl_path_rule rule, const char *path, const hl_window *window);

#endif
