/*
 * The two files are joined by their clusters. Where they name none, a
 * line's place in its file stands for one.
 */
#include "traces/import/simpoints.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/text.h"
#include "traces/import/input.h"

#define HEADER_START "# hotloop: "

typedef struct row {
    uint64_t cluster;
    hl_simpoint point; /* of which a file gives one half */
} row;

typedef struct table {
    const char *path;
    bool has_weights;
    HL_ARRAY(row) rows; /* by cluster, once read */
} table;

bool hl_simpoint_files_of(const char *path, hl_simpoint_files *files)
{
    const char *suffix = strrchr(path, '.');
    if (!suffix || strcmp(suffix, ".simpoints") != 0 || strlen(path) >= PATH_MAX)
        return false;
    int stem = (int)(suffix - path);
    if (files) {
        snprintf(files->trace, PATH_MAX, "%.*s.hlt", stem, path);
        snprintf(files->vectors, PATH_MAX, "%.*s.bb", stem, path);
        snprintf(files->points, PATH_MAX, "%s", path);
        snprintf(files->weights, PATH_MAX, "%.*s.weights", stem, path);
    }
    return true;
}

hl_status hl_simpoint_files_check(const hl_simpoint_files *files, const char *process,
                                  hl_error *err)
{
    if (strcmp(basename(process), basename(files->trace)) == 0)
        return HL_OK;
    int stem = (int)(strlen(process) - strlen(".hlt"));
    return hl_fail(err,
                   "%s stands for the process in %s, so name SimPoint's files %.*s.bb, "
                   "%.*s.simpoints and %.*s.weights",
                   files->trace, process, stem, process, stem, process, stem, process);
}

static bool parse_weight(const char *text, double *weight)
{
    char *end;
    *weight = strtod(text, &end);
    return !*end && *weight >= 0 && isfinite(*weight * HL_MAX_SIMPOINTS);
}

static hl_status take_line(table *t, char *line, hl_error *err)
{
    const char *value = strtok_r(line, " \t", &line);
    if (!value || *value == '#')
        return HL_OK;
    const char *cluster = strtok_r(NULL, " \t", &line);
    row parsed = {.cluster = t->rows.count};
    bool has_value = t->has_weights ? parse_weight(value, &parsed.point.weight)
                                    : hl_text_digits(value, 10, &parsed.point.interval);
    if (!has_value || (cluster && !hl_text_digits(cluster, 10, &parsed.cluster)) ||
        strtok_r(NULL, " \t", &line))
        return hl_fail(err, "expected %s and a cluster, as SimPoint's %s writes them",
                       t->has_weights ? "a weight" : "an interval",
                       t->has_weights ? "-saveSimpointWeights" : "-saveSimpoints");
    if (t->rows.count == HL_MAX_SIMPOINTS)
        return hl_fail(err, "there can be at most %d points", HL_MAX_SIMPOINTS);
    return hl_array_push(&t->rows, parsed) ? HL_OK : hl_fail_memory(err);
}

static hl_status read_lines(table *t, hl_input *input, hl_error *err)
{
    hl_status status = hl_input_expect_text(input, err);
    for (char *line; status == HL_OK && (status = hl_input_line(input, &line, err)) == HL_OK;)
        status = take_line(t, line, err);
    if (status == HL_END)
        return t->rows.count ? HL_OK : hl_fail(err, "it has no points");
    hl_input_locate(input, err);
    return status;
}

static int by_cluster(const void *a, const void *b)
{
    const row *x = a, *y = b;
    return (x->cluster > y->cluster) - (x->cluster < y->cluster);
}

static hl_status read_table(table *t, hl_error *err)
{
    hl_input *input;
    hl_status status = hl_input_open(&input, t->path, err);
    if (status == HL_OK)
        status = read_lines(t, input, err);
    hl_input_close(input);
    if (status != HL_OK) {
        hl_error_prefix(err, "%s", t->path);
        return status;
    }
    qsort(t->rows.items, t->rows.count, sizeof(row), by_cluster);
    for (size_t i = 1; i < t->rows.count; i++)
        if (t->rows.items[i].cluster == t->rows.items[i - 1].cluster)
            return hl_fail(err, "%s: cluster %" PRIu64 " comes twice", t->path,
                           t->rows.items[i].cluster);
    return HL_OK;
}

static hl_status check_covers(const table *t, const table *other, hl_error *err)
{
    for (size_t i = 0; i < other->rows.count; i++)
        if (!bsearch(&other->rows.items[i], t->rows.items, t->rows.count, sizeof(row), by_cluster))
            return hl_fail(err, "%s lacks cluster %" PRIu64 " of %s; are they from one run?",
                           t->path, other->rows.items[i].cluster, other->path);
    return HL_OK;
}

static int by_interval(const void *a, const void *b)
{
    const hl_simpoint *x = a, *y = b;
    return (x->interval > y->interval) - (x->interval < y->interval);
}

static hl_status join(hl_simpoints *out, const table *points, const table *weights, hl_error *err)
{
    HL_TRY(check_covers(weights, points, err));
    HL_TRY(check_covers(points, weights, err));
    double total = 0;
    for (size_t i = 0; i < weights->rows.count; i++)
        total += weights->rows.items[i].point.weight;
    if (total == 0)
        return hl_fail(err, "%s: all the weights are 0", weights->path);
    for (size_t i = 0; i < points->rows.count; i++) {
        hl_simpoint point = {points->rows.items[i].point.interval,
                             weights->rows.items[i].point.weight / total};
        if (point.weight > 0 && !hl_array_push(out, point))
            return hl_fail_memory(err);
    }
    qsort(out->items, out->count, sizeof *out->items, by_interval);
    for (size_t i = 1; i < out->count; i++)
        if (out->items[i].interval == out->items[i - 1].interval)
            return hl_fail(err, "%s: interval %" PRIu64 " comes twice", points->path,
                           out->items[i].interval);
    return HL_OK;
}

hl_status hl_simpoints_read(hl_simpoints *simpoints, const char *points, const char *weights,
                            hl_error *err)
{
    *simpoints = (hl_simpoints){0};
    table of_points = {.path = points}, of_weights = {.path = weights, .has_weights = true};
    hl_status status = read_table(&of_points, err);
    if (status == HL_OK)
        status = read_table(&of_weights, err);
    if (status == HL_OK)
        status = join(simpoints, &of_points, &of_weights, err);
    free(of_points.rows.items);
    free(of_weights.rows.items);
    return status;
}

hl_status hl_simpoints_check_window(const hl_window *window, uint64_t interval, hl_error *err)
{
    if (!interval)
        return hl_misuse(err, "give the length of SimPoint's intervals, as in --interval 10M");
    if (window->by_branch || window->thread)
        return hl_misuse(err, "SimPoint's intervals count the instructions of all threads, so "
                              "they cannot go with --thread or a window in branches");
    return HL_OK;
}

/* The trace's own length tells it from another recording of the same name. */
hl_vectors_header hl_simpoints_header(const hl_reader *trace, const hl_window *window,
                                      uint64_t interval)
{
    uint64_t length = hl_reader_length(trace).insns, start = window->origin.insns + window->skip;
    bool ends_early = window->count && start < length && window->count < length - start;
    char stop[64] = "";
    if (window->stop)
        snprintf(stop, sizeof stop, ", up to branch %" PRIu64, window->stop);
    hl_vectors_header header;
    snprintf(header.text, sizeof header.text,
             HEADER_START "--interval %" PRIu64 ", instructions %" PRIu64 " to %" PRIu64
                          " of %" PRIu64 "%s",
             interval, start, ends_early ? start + window->count : length, length, stop);
    return header;
}

/* Looks before it takes the line, since a vector may be longer than any line can be. */
static hl_status compare_header(hl_input *input, const char *wanted, hl_error *err)
{
    const size_t skipped = strlen(HEADER_START);
    const uint8_t *start;
    size_t size;
    char *line;
    HL_TRY(hl_input_expect_text(input, err));
    HL_TRY(hl_input_peek(input, sizeof(hl_vectors_header), &start, &size, err));
    bool is_ours = memmem(start, size, HEADER_START, skipped) &&
                   hl_input_line(input, &line, err) == HL_OK && hl_text_starts(line, HEADER_START);
    if (!is_ours)
        return hl_fail(err, "it lacks the first line that export writes, which says how the trace "
                            "was cut into intervals");
    if (strcmp(hl_text_trim(line), wanted) == 0)
        return HL_OK;
    return hl_fail(err,
                   "it was exported with '%.200s', not '%s'; give the trace, the --interval and "
                   "the window that export had",
                   line + skipped, wanted + skipped);
}

hl_status hl_simpoints_check_header(const hl_simpoint_files *files, const hl_vectors_header *wanted,
                                    hl_error *err)
{
    char compressed[PATH_MAX + sizeof ".gz"];
    snprintf(compressed, sizeof compressed, "%s.gz", files->vectors);
    const char *path = access(files->vectors, F_OK) == 0 ? files->vectors : compressed;
    if (access(path, F_OK) != 0)
        return hl_fail(err,
                       "%s is missing; keep the vectors from export under that name, since only "
                       "they say how the trace was cut into intervals",
                       files->vectors);
    hl_input *input;
    hl_status status = hl_input_open(&input, path, err);
    if (status == HL_OK)
        status = compare_header(input, wanted->text, err);
    hl_input_close(input);
    if (status != HL_OK)
        hl_error_prefix(err, "%s", path);
    return status;
}
