/* naming.h has the rules for the names. */
#include "traces/events/run_output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/output.h"
#include "common/text.h"

static bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

static bool is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

/* Whether the file has the name that its place gives it in a run called as this one is. */
static bool is_in_place(const hl_run_output *output, const hl_run_file *file)
{
    char *path = hl_naming_path(output->path, hl_run_file_suffix(file), file->place);
    bool same = path && strcmp(path, file->path) == 0;
    free(path);
    return same;
}

/*
 * Whether the file is part of the run that this one replaces. Rank 0 may have replaced the first
 * file before another rank starts, so a rank also goes by where a file says that it belongs.
 */
static bool is_of_earlier_run(const hl_run_output *output, const char *path)
{
    hl_run_file file;
    hl_error ignored;
    bool earlier = hl_run_file_read(&file, path, &ignored) == HL_OK && access(path, W_OK) == 0 &&
                   file.place.recorder != output->place.recorder;
    if (earlier) {
        bool same_run = output->earlier.path && hl_run_file_same_run(&output->earlier, &file);
        bool in_place = is_in_place(output, &file);
        earlier = file.place.recorder ? in_place && (same_run || output->place.ranks)
                                      : same_run || (in_place && output->place.ranks);
    }
    hl_run_file_free(&file);
    return earlier;
}

static bool is_taken(const hl_run_output *output, const char *path)
{
    return exists(path) && !is_of_earlier_run(output, path);
}

static void read_earlier_run(hl_run_output *output)
{
    hl_run_file *earlier = &output->earlier;
    hl_error ignored;
    if (hl_run_file_read(earlier, output->path, &ignored) != HL_OK ||
        (earlier->place.recorder && !is_in_place(output, earlier)))
        hl_run_file_free(earlier);
}

/* Beside what a symbolic link leads to, since a file cannot be renamed onto another disk. */
static char *draft_of_first(const hl_run_output *output, const char *path)
{
    char *draft = hl_naming_path(output->partial, output->suffix, output->place);
    char byte;
    char *target = draft && readlink(path, &byte, 1) > 0 ? realpath(path, NULL) : NULL;
    if (!target)
        return draft;
    char *moved =
        hl_text_format("%.*s%s", (int)(basename(target) - target), target, basename(draft));
    free(target);
    free(draft);
    return moved;
}

/* Takes over both names. */
static hl_status add_file(hl_run_output *output, char *path, char *draft, hl_error *err)
{
    if (path && draft &&
        hl_array_push(&output->files, (hl_run_output_file){output->place, path, draft}))
        return HL_OK;
    free(path);
    free(draft);
    return hl_fail_memory(err);
}

/* Nothing can lie beside a device or a pipe. */
static hl_status add_discarded(hl_run_output *output, hl_error *err)
{
    return add_file(output, strdup("/dev/null"), strdup("/dev/null"), err);
}

/* A trace takes its name only when it is finished, and the first is finished last. */
static hl_status add_first(hl_run_output *output, const char *path, hl_error *err)
{
    if (output->place.rank && is_taken(output, path))
        return hl_fail(err,
                       "rank %u would overwrite %s, which is not from a run called %s; "
                       "move it, or choose another name",
                       output->place.rank, path, output->path);
    bool is_trace = strcmp(output->suffix, HL_TRACE_SUFFIX) == 0;
    HL_TRY(hl_output_check_as(path, is_trace ? HL_INPUT_TRACE : HL_INPUT_EVENTS, err));
    if (exists(path) && !is_special(path)) {
        output->partial = hl_text_format("%.*s.partial-%08x%s",
                                         (int)hl_naming_stem_length(output->path, output->suffix),
                                         output->path, (uint32_t)output->place.run, output->suffix);
        if (!output->partial)
            return hl_fail_memory(err);
    }
    bool drafted = output->partial && !is_trace;
    return add_file(output, strdup(path), drafted ? draft_of_first(output, path) : strdup(path),
                    err);
}

hl_status hl_run_output_prepare(hl_run_output *output, const char *path, const char *suffix,
                                hl_error *err)
{
    *output = (hl_run_output){.path = path, .suffix = suffix};
    uint64_t random;
    if (getrandom(&random, sizeof random, 0) != sizeof random)
        return hl_fail_errno(err, "cannot name the run");
    output->place.run = output->place.recorder = random | 1;
    hl_naming_find_job(&output->place);
    if (output->place.rank && is_special(path))
        return add_discarded(output, err);
    read_earlier_run(output);
    char *first = hl_naming_path(path, suffix, output->place);
    hl_status status = first ? add_first(output, first, err) : hl_fail_memory(err);
    free(first);
    return status;
}

hl_status hl_run_output_add(hl_run_output *output, hl_error *err)
{
    output->place.number++;
    if (is_special(output->path))
        return add_discarded(output, err);
    char *path;
    while ((path = hl_naming_path(output->path, output->suffix, output->place)) &&
           is_taken(output, path)) {
        if (output->passed_over)
            free(path);
        else
            output->passed_over = path;
        output->place.number++;
    }
    const char *first = output->partial ? output->partial : output->path;
    return add_file(output, path, hl_naming_path(first, output->suffix, output->place), err);
}

/* A file that was named but never written has no draft. */
static hl_status move_into_place(const hl_run_output_file *file, hl_error *err)
{
    if (strcmp(file->draft, file->path) == 0)
        return HL_OK;
    char *target = file->place.number ? NULL : realpath(file->path, NULL);
    bool moved = rename(file->draft, target ? target : file->path) == 0 || errno == ENOENT;
    hl_status status =
        moved ? HL_OK : hl_fail_errno(err, "cannot rename %s to %s", file->draft, file->path);
    free(target);
    return status;
}

/* Each rank sees to the names that start with its number, and rank 0 to those of no rank. */
static bool is_ours_to_remove(const hl_run_output *output, const char *path)
{
    const hl_run_place *own = &output->place;
    unsigned long rank =
        strtoul(path + hl_naming_stem_length(output->path, output->suffix) + 1, NULL, 10);
    if (!own->ranks || rank == own->rank)
        return is_of_earlier_run(output, path);
    hl_run_file file = {0};
    hl_error ignored;
    bool surplus = !own->rank && rank >= own->ranks && is_of_earlier_run(output, path) &&
                   hl_run_file_read(&file, path, &ignored) == HL_OK && file.place.run != own->run;
    hl_run_file_free(&file);
    return surplus;
}

hl_status hl_run_output_commit(hl_run_output *output, hl_error *err)
{
    if (!output->partial)
        return HL_OK;
    free(output->partial);
    output->partial = NULL;
    for (size_t i = output->files.count; i--;)
        HL_TRY(move_into_place(&output->files.items[i], err));
    hl_file_names names = {0};
    hl_error ignored; /* what stays behind is never taken for part of this run */
    hl_naming_list_numbered(&names, output->path, output->suffix, &ignored);
    for (size_t i = 0; i < names.count; i++)
        if (is_ours_to_remove(output, names.items[i]))
            unlink(names.items[i]);
    hl_file_names_free(&names);
    return HL_OK;
}

void hl_run_output_free(hl_run_output *output)
{
    for (size_t i = 0; i < output->files.count; i++) {
        hl_run_output_file *file = &output->files.items[i];
        if (output->partial && strcmp(file->draft, file->path) != 0)
            unlink(file->draft);
        free(file->path);
        free(file->draft);
    }
    free(output->files.items);
    free(output->partial);
    free(output->passed_over);
    hl_run_file_free(&output->earlier);
    hl_member_list_free(&output->member_list);
    *output = (hl_run_output){0};
}
