/* Each program gives its own heaviest rows, and the heaviest of the run are among those. */
#include "sim/report/processes.h"

#include <stdlib.h>

#include "common/search.h"
#include "sim/report/field_table.h"

// clang-format off
#define PROCESS(F) \
    F(process,      TEXT,  SHOW(1, NULL),          json_string(hl_process_number(process).text)) \
    F(program,      TEXT,  NULLABLE SHOW(2, NULL), hl_json_program(process)) \
    F(instructions, COUNT, SHOW(3, NULL),          process->insns)
HL_FIELDS(hl_process_brief_fields, PROCESS, .name = "BriefProcess");

#define COVERED(F) \
    F(processes,       LIST(hl_process_brief_fields), JSON, rows) \
    F(other_processes, COUNT, JSON, \
      chosen->run->files.count + chosen->run->missing.count - chosen->count)
static HL_FIELDS(covered_fields, COVERED, .name = "CoveredProcesses");
// clang-format on

json_t *hl_json_program(const hl_run_file *process)
{
    return hl_json_text(*process->program ? hl_process_program(process) : NULL);
}

void hl_json_add_brief_process(json_t *row, const hl_run_file *process)
{
    HL_SET_FIELDS(row, PROCESS);
}

void hl_json_add_processes(json_t *result, const hl_processes *chosen)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < chosen->count; i++)
        hl_json_add_brief_process(hl_json_new_row(rows), chosen->items[i]);
    HL_SET_FIELDS(result, COVERED);
}

void hl_json_mark_rows(json_t *rows, const hl_run_file *process)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_object_set_new(json_array_get(rows, i), "program", hl_json_program(process));
}

uint64_t hl_json_count_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_real(value) ? (uint64_t)json_real_value(value)
                               : (uint64_t)json_integer_value(value);
}

static void add_to_sum(json_t *sum, json_t *added) /* NOLINT(misc-no-recursion) */
{
    const char *key;
    json_t *value;
    json_object_foreach(added, key, value)
    {
        json_t *so_far = json_object_get(sum, key);
        if (!so_far)
            json_object_set_new(sum, key, json_copy(value));
        else if (json_is_integer(value))
            json_object_set_new(
                sum, key, hl_json_count(hl_json_count_at(sum, key) + hl_json_count_at(added, key)));
        else if (json_is_array(value))
            json_array_extend(so_far, value);
        else if (json_is_object(value))
            add_to_sum(so_far, value);
    }
}

json_t *hl_json_sum(const json_t *results)
{
    json_t *sum = json_object();
    for (size_t i = 0; i < json_array_size(results); i++)
        add_to_sum(sum, json_array_get(results, i));
    return sum;
}

/* A merge sort, as it is stable and needs no memory but Jansson's. */
/* NOLINTNEXTLINE(misc-no-recursion) */
void hl_json_sort(json_t *rows, hl_row_order *compare, const void *context)
{
    size_t count = json_array_size(rows);
    if (count < 2)
        return;
    json_t *halves[] = {json_array(), json_array()};
    for (size_t i = 0; i < count; i++)
        json_array_append(halves[i >= count / 2], json_array_get(rows, i));
    hl_json_sort(halves[0], compare, context);
    hl_json_sort(halves[1], compare, context);
    for (size_t i = 0, taken[2] = {0}; i < count; i++) {
        json_t *a = json_array_get(halves[0], taken[0]), *b = json_array_get(halves[1], taken[1]);
        bool second = !a || (b && compare(b, a, context) < 0);
        json_array_set(rows, i, second ? b : a);
        taken[second]++;
    }
    json_decref(halves[0]);
    json_decref(halves[1]);
}

static int heaviest_first(const json_t *a, const json_t *b, const void *keys)
{
    int order = hl_compare(json_is_true(json_object_get(a, "waiting")),
                           json_is_true(json_object_get(b, "waiting")));
    for (const char *const *key = keys; !order && *key; key++)
        order = hl_compare(hl_json_count_at(b, *key), hl_json_count_at(a, *key));
    return order;
}

void hl_json_rank(json_t *rows, const char *first, const char *second, size_t top)
{
    hl_json_sort(rows, heaviest_first, (const char *[]){first, second, NULL});
    while (top && json_array_size(rows) > top)
        json_array_remove(rows, json_array_size(rows) - 1);
}

void hl_json_set_shares(json_t *rows, const char *key, const char *part, uint64_t whole)
{
    for (size_t i = 0; i < (json_is_array(rows) ? json_array_size(rows) : 1); i++) {
        json_t *row = json_is_array(rows) ? json_array_get(rows, i) : rows;
        json_object_set_new(row, key, hl_json_share(hl_json_count_at(row, part), whole));
    }
}
