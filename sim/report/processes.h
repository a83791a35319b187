/*
 * How a run's processes are described, and how the results of its programs become one result.
 * docs/command-line.md defines the keys.
 */
#ifndef HL_SIM_REPORT_PROCESSES_H
#define HL_SIM_REPORT_PROCESSES_H

#include "sim/paths/processes.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"

/* The variant of a screen that says which program each row is from. */
enum {
    HL_SCREEN_PROGRAMS = 1 << 7
};

/* The line for that in a table of fields. hl_json_mark_rows gives it its value. */
#define HL_PROGRAM_FIELD(F, position)                                                              \
    F(program, TEXT, NULLABLE CSV SHOW(position, NULL) ONLY(HL_SCREEN_PROGRAMS), NOT_IN_JSON)

extern const hl_fields hl_process_brief_fields;

/* A new value: the name of its program, or null if its trace names none. */
json_t *hl_json_program(const hl_run_file *process);

/* Adds hl_process_brief_fields to a row. */
void hl_json_add_brief_process(json_t *row, const hl_run_file *process);

/* Adds to a result which processes it covers, and how many of the run's it leaves out. */
void hl_json_add_processes(json_t *result, const hl_processes *chosen);

/* Sets `program` in each of the rows. */
void hl_json_mark_rows(json_t *rows, const hl_run_file *process);

/*
 * Joins an array of like results into a new one. Integers are summed, arrays are joined, and so are
 * the members of objects. Any other value is the first result's.
 */
json_t *hl_json_sum(const json_t *results);

/* Sorts rows. Those that compare equal keep their order. */
typedef int hl_row_order(const json_t *a, const json_t *b, const void *context);
void hl_json_sort(json_t *rows, hl_row_order *compare, const void *context);

/*
 * Ranks rows by two integers, the largest first, with those that are `waiting` last. Keeps the
 * first `top`, or all for 0. `second` may be NULL.
 */
void hl_json_rank(json_t *rows, const char *first, const char *second, size_t top);

/* Sets `key` in an object, or in each of an array's, to its `part` divided by `whole`. */
void hl_json_set_shares(json_t *rows, const char *key, const char *part, uint64_t whole);

/* An object's integer; 0 if it has none. */
uint64_t hl_json_count_at(const json_t *object, const char *key);

#endif
