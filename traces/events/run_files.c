/*
 * A file's name says whether it might belong to a run, and its contents say whether it does. Once
 * the files are gathered, the member lists among them say which are missing.
 */
#include "traces/events/run_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/numbering.h"
#include "common/search.h"
#include "common/text.h"

/* What is known of one run while its files are gathered. */
typedef struct gathering {
    hl_run_files *run;
    hl_numbering processes;       /* see key_of */
    hl_numbering ranks;           /* that have a file */
    HL_ARRAY(uint64_t) recorders; /* by their rank's number among `ranks` */
} gathering;

/* The same for a file, a link to it and, if it states its place, a copy. */
static hl_triple key_of(const hl_run_file *file)
{
    return file->place.recorder ? (hl_triple){.a = file->place.recorder, .b = file->place.number}
                                : (hl_triple){.a = file->device, .b = file->inode};
}

/* Two recordings within one MPI job have the same run number, and differ in their recorders. */
static bool belongs(const gathering *g, const hl_run_file *file)
{
    uint32_t rank;
    return hl_run_file_same_run(g->run->files.items, file) &&
           (!hl_numbering_find(&g->ranks, (hl_triple){.a = file->place.rank}, &rank) ||
            g->recorders.items[rank] == file->place.recorder);
}

/* Takes over the file, unless the run has that process already. */
static hl_status add(gathering *g, hl_run_file *file, hl_error *err)
{
    uint32_t number, rank;
    if (hl_numbering_find(&g->processes, key_of(file), &number))
        return HL_OK;
    if (!hl_numbering_get(&g->processes, key_of(file), &number) ||
        !hl_numbering_get(&g->ranks, (hl_triple){.a = file->place.rank}, &rank) ||
        !hl_array_extend(&g->recorders, (size_t)rank + 1) || !hl_array_push(&g->run->files, *file))
        return hl_fail_memory(err);
    g->recorders.items[rank] = file->place.recorder;
    *file = (hl_run_file){0};
    return HL_OK;
}

/* Takes over the text. The first flaw stands. */
static hl_status set_flaw(hl_run_files *run, char *text, hl_error *err)
{
    if (!text)
        return hl_fail_memory(err);
    if (run->flaw)
        free(text);
    else
        run->flaw = text;
    return HL_OK;
}

/* Without a member list, nothing says that an unreadable neighbour is not of the run. */
static hl_status add_neighbour(gathering *g, char **path, uint32_t rank, hl_error *err)
{
    hl_run_file file;
    hl_error cause;
    hl_status status = HL_OK;
    if (hl_run_file_read(&file, *path, &cause) != HL_OK) {
        if (!g->run->files.items->place.recorder)
            status = set_flaw(g->run, strdup(cause.message), err);
    } else if (belongs(g, &file)) {
        if (!rank || file.place.rank == rank)
            status = add(g, &file, err);
    } else if (hl_array_push(&g->run->stale, *path)) {
        *path = NULL;
    } else {
        status = hl_fail_memory(err);
    }
    hl_run_file_free(&file);
    return status;
}

/* Adds the files that are numbered after `first`: those of one rank, or with 0 those of all. */
static hl_status add_neighbours(gathering *g, const char *first, uint32_t rank, hl_error *err)
{
    hl_file_names names = {0};
    hl_error ignored; /* the member list will say what is missing */
    hl_naming_list_numbered(&names, first, hl_run_file_suffix(g->run->files.items), &ignored);
    hl_status status = HL_OK;
    for (size_t i = 0; status == HL_OK && i < names.count; i++)
        status = add_neighbour(g, &names.items[i], rank, err);
    hl_file_names_free(&names);
    return status;
}

/* If the name is a symbolic link, the others may lie beside the link or beside its target. */
static hl_status add_rest_of(gathering *g, const hl_run_file *named, hl_error *err)
{
    const char *path = named->path;
    uint32_t rank = named->place.recorder ? named->place.rank : 0;
    HL_TRY(add_neighbours(g, path, rank, err));
    char byte;
    char *target = readlink(path, &byte, 1) > 0 ? realpath(path, NULL) : NULL;
    hl_status status = target ? add_neighbours(g, target, rank, err) : HL_OK;
    free(target);
    return status;
}

static hl_status note_possible_members(hl_run_files *run, hl_error *err)
{
    const hl_run_file *trace = run->files.items;
    hl_file_names names = {0};
    hl_error ignored;
    hl_naming_list_numbered(&names, trace->path, HL_TRACE_SUFFIX, &ignored);
    bool replaced = trace->ended && trace->ending.kind == HL_ENDED_EXEC;
    bool doubtful = trace->process && (names.count || replaced); /* an import has no process */
    if (doubtful)
        run->note = hl_text_format(
            "%s does not list its run's other files, and is read alone; %s%s", trace->path,
            names.count ? names.items[0] : "its program was replaced by exec",
            names.count ? " may be one of them" : "");
    hl_file_names_free(&names);
    return doubtful && !run->note ? hl_fail_memory(err) : HL_OK;
}

static hl_status add_missing(hl_run_files *run, const hl_run_file *lister, hl_run_member member,
                             hl_error *err)
{
    if (!hl_array_push(&run->missing, (hl_missing_file){.rank = lister->place.rank}))
        return hl_fail_memory(err);
    hl_missing_file *missing = &run->missing.items[run->missing.count - 1];
    const char *suffix = hl_run_file_suffix(lister);
    hl_run_place place = lister->place;
    char *first = hl_naming_first(lister->path, suffix, place);
    place.number = member.number;
    missing->path = first ? hl_naming_path(first, suffix, place) : NULL;
    free(first);
    missing->member = member;
    missing->member.program = strdup(member.program);
    if (!missing->path || !missing->member.program)
        return hl_fail_memory(err);
    missing->foreign = access(missing->path, F_OK) == 0;
    return HL_OK;
}

static hl_status check_member_list(gathering *g, const hl_run_file *first, hl_error *err)
{
    const hl_member_list *member_list = &first->member_list;
    for (size_t i = 0; i < member_list->members.count; i++) {
        hl_triple key = {.a = first->place.recorder, .b = member_list->members.items[i].number};
        uint32_t number;
        if (!hl_numbering_find(&g->processes, key, &number))
            HL_TRY(add_missing(g->run, first, member_list->members.items[i], err));
    }
    if (!first->ended)
        return set_flaw(g->run,
                        hl_text_format("%s stops before the list of its run's files", first->path),
                        err);
    if (member_list->unrecorded)
        return set_flaw(g->run,
                        hl_text_format("%s could not be recorded",
                                       hl_counted(member_list->unrecorded, "process").text),
                        err);
    return HL_OK;
}

static hl_status describe_missing(hl_run_files *run, hl_error *err)
{
    const hl_missing_file *file = run->missing.items;
    char others[64] = "";
    if (run->missing.count > 1)
        snprintf(others, sizeof others, ", and %s more", hl_grouped(run->missing.count - 1).text);
    return set_flaw(run,
                    hl_text_format("%s (%s) is %s%s", file->path, file->member.program,
                                   file->foreign ? "unreadable or from another run" : "missing",
                                   others),
                    err);
}

static hl_status check_members(gathering *g, hl_error *err)
{
    hl_run_files *run = g->run;
    uint32_t firsts = 0, ranks = 0;
    for (size_t i = 0; i < run->files.count; i++) {
        const hl_run_file *file = &run->files.items[i];
        ranks = (uint32_t)hl_most(ranks, file->place.ranks);
        if (!file->place.number) {
            firsts++;
            HL_TRY(check_member_list(g, file, err));
        }
    }
    if (run->missing.count)
        HL_TRY(describe_missing(run, err));
    if (run->whole && firsts < ranks)
        return set_flaw(run, hl_text_format("only %u of its %u ranks have a file", firsts, ranks),
                        err);
    if (!run->whole && run->files.count > 1 && (firsts != 1 || g->ranks.keys.count > 1))
        return set_flaw(run, strdup("its first file is not among those named"), err);
    return HL_OK;
}

/* Files that state no place go by name, after those that are ranks. */
static int compare_files(const void *left, const void *right)
{
    const hl_run_file *a = left, *b = right;
    int order = hl_compare(a->place.ranks ? a->place.rank : UINT32_MAX,
                           b->place.ranks ? b->place.rank : UINT32_MAX);
    if (!order)
        order = hl_compare(a->place.number, b->place.number);
    if (!order)
        order = hl_compare(strlen(a->path), strlen(b->path));
    return order ? order : strverscmp(a->path, b->path);
}

/* The named file that is nearest to being the run's first. */
static const hl_run_file *find_head(const hl_run_files *run)
{
    const hl_run_file *head = run->files.items;
    for (const hl_run_file *file = head; file < run->files.items + run->files.count; file++)
        if (file->place.recorder ? compare_files(file, head) < 0
                                 : strlen(file->path) < strlen(head->path))
            head = file;
    return head;
}

static hl_status complete(gathering *g, hl_error *err)
{
    hl_run_files *run = g->run;
    const hl_run_file head = *find_head(run);
    run->path = head.path;
    run->whole = !head.place.recorder || (!head.place.rank && !head.place.number);
    if (head.is_trace && !head.place.recorder)
        return note_possible_members(run, err);
    HL_TRY(head.place.number ? HL_OK : add_rest_of(g, &head, err));
    for (size_t i = 0, named = run->whole ? 0 : run->files.count; i < named; i++)
        if (!run->files.items[i].place.number && run->files.items[i].path != head.path)
            HL_TRY(add_rest_of(g, &run->files.items[i], err));
    qsort(run->files.items, run->files.count, sizeof(hl_run_file), compare_files);
    return head.place.recorder ? check_members(g, err) : HL_OK;
}

/* Makes a run of the first of the files, and takes over all that belong with it. */
static hl_status gather(hl_run_files *run, hl_run_file *named, size_t count, hl_error *err)
{
    gathering g = {.run = run};
    hl_status status = add(&g, named, err);
    for (size_t i = 1; status == HL_OK && i < count; i++) {
        if (named[i].path && belongs(&g, &named[i])) {
            status = add(&g, &named[i], err);
            hl_run_file_free(&named[i]);
        }
    }
    if (status == HL_OK)
        status = complete(&g, err);
    hl_numbering_free(&g.processes);
    hl_numbering_free(&g.ranks);
    free(g.recorders.items);
    return status;
}

hl_status hl_run_files_find(hl_named_runs *runs, const char *const *paths, hl_error *err)
{
    *runs = (hl_named_runs){0};
    size_t count = 0;
    while (paths[count])
        count++;
    hl_run_file *named = calloc(count + 1, sizeof *named);
    if (!named)
        return hl_fail_memory(err);
    hl_status status = HL_OK;
    for (size_t i = 0; status == HL_OK && i < count; i++)
        status = hl_run_file_read(&named[i], paths[i], err);
    for (size_t i = 0; status == HL_OK && i < count; i++)
        if (named[i].path)
            status = hl_array_push(runs, (hl_run_files){0})
                         ? gather(&runs->items[runs->count - 1], &named[i], count - i, err)
                         : hl_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        hl_run_file_free(&named[i]);
    free(named);
    return status;
}

static void free_run(hl_run_files *run)
{
    for (size_t i = 0; i < run->files.count; i++)
        hl_run_file_free(&run->files.items[i]);
    for (size_t i = 0; i < run->missing.count; i++) {
        free(run->missing.items[i].path);
        free(run->missing.items[i].member.program);
    }
    free(run->files.items);
    free(run->missing.items);
    hl_file_names_free(&run->stale);
    free(run->flaw);
    free(run->note);
}

void hl_named_runs_free(hl_named_runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        free_run(&runs->items[i]);
    free(runs->items);
    *runs = (hl_named_runs){0};
}
