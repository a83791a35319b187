/* Finds a run's files, puts them on one clock, and has each replayed. */
#include "sim/threads/load.h"

#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "common/text.h"
#include "sim/threads/critical_path.h"
#include "sim/threads/replay.h"
#include "traces/events/run_files.h"

static void close_process(hl_run_process *process)
{
    hl_symbols_free(process->symbols);
    hl_event_reader_close(process->reader);
    free(process->path);
}

static hl_status open_process(hl_thread_run *run, const char *path, hl_error *err)
{
    if (!hl_array_push(&run->processes, (hl_run_process){0}))
        return hl_fail_memory(err);
    hl_run_process *added = &run->processes.items[run->processes.count - 1];
    added->path = strdup(path);
    if (!added->path)
        return hl_fail_memory(err);
    HL_TRY(hl_event_reader_open(&added->reader, path, err));
    added->process = hl_event_reader_process(added->reader);
    added->meta = hl_event_reader_meta(added->reader);
    const hl_run_process *first = run->processes.items;
    if (added->process->run != first->process->run ||
        added->process->clock != first->process->clock)
        return hl_fail(err, "%s and %s are from different runs", first->path, path);
    return hl_symbols_create(&added->symbols, &added->meta->modules, err);
}

static hl_status open_members(hl_thread_run *run, hl_run_files *found, hl_error *err)
{
    HL_TRY(open_process(run, found->path, err));
    for (size_t i = 0; i < found->files.count; i++)
        if (found->files.items[i].path != found->path)
            HL_TRY(open_process(run, found->files.items[i].path, err));
    for (size_t i = 0; i < found->stale.count; i++) {
        if (!hl_array_push(&run->stale, found->stale.items[i]))
            return hl_fail_memory(err);
        found->stale.items[i] = NULL;
    }
    run->note = found->note;
    found->note = NULL;
    /* `run.*.hle` leaves out only mpirun, and the ranks are counted later. */
    if (found->whole || !run->processes.items[run->processes.count - 1].process->ranks) {
        run->flaw = found->flaw;
        found->flaw = NULL;
    }
    return HL_OK;
}

static hl_status open_run_files(hl_thread_run *run, const char *const *paths, hl_error *err)
{
    hl_named_runs found;
    hl_status status = hl_run_files_find(&found, paths, err);
    if (status == HL_OK && found.count > 1)
        status = hl_fail(err, "%s and %s are from different runs", found.items[0].path,
                         found.items[1].path);
    if (status == HL_OK && found.count)
        status = open_members(run, found.items, err);
    hl_named_runs_free(&found);
    return status;
}

static hl_status open_files(hl_thread_run *run, const char *const *paths, unsigned keep,
                            hl_error *err)
{
    for (const char *const *path = paths; *path; path++) {
        hl_event_source source = hl_event_source_of(*path);
        /* A file without events is a mistake, which opening it explains. */
        if (source == HL_EVENTS_NONE || (source == HL_EVENTS_IN_TRACE && keep & HL_KEEP_ONE_TRACE))
            return open_process(run, *path, err);
    }
    return open_run_files(run, paths, err);
}

static hl_status note_origin(hl_thread_run *run, hl_error *err)
{
    run->path = strdup(run->processes.items[0].path);
    run->command = strdup("");
    const char *const *word = run->processes.items[0].meta->origin.command;
    for (; word && *word && run->command; word++) {
        char *longer = hl_text_format("%s%s%s", run->command, *run->command ? " " : "", *word);
        free(run->command);
        run->command = longer;
    }
    return run->path && run->command ? HL_OK : hl_fail_memory(err);
}

/* Ranks in order, then any others. */
static uint64_t place_of(const hl_run_process *process)
{
    return process->process->ranks ? process->process->rank : UINT64_MAX;
}

static int compare_ranks(const void *left, const void *right)
{
    const hl_run_process *a = left, *b = right;
    int order = hl_compare(place_of(a), place_of(b));
    return order ? order : hl_compare(a->process->start, b->process->start);
}

/* An exec keeps a process's id, so a child of the script that became a rank is told by its age. */
static bool has_parent_among(const hl_run_process *child, const hl_run_process *others,
                             size_t count)
{
    const hl_run_place *place = &child->meta->origin.place;
    for (size_t i = 0; place->parent && i < count; i++)
        if (others[i].meta->origin.process == place->parent &&
            others[i].meta->origin.place.recorder == place->recorder &&
            others[i].process->start <= child->process->start)
            return true;
    return false;
}

/*
 * Keeps the ranks and their descendants, which come after them. The threads of mpirun and its like
 * say nothing about the program, unless they hung it.
 */
static hl_status keep_ranks(hl_thread_run *run, hl_error *err)
{
    hl_run_process *all = run->processes.items;
    for (size_t i = 0; i < run->processes.count && !run->ranks; i++)
        run->ranks = all[i].process->ranks;
    if (!run->ranks)
        return HL_OK;
    size_t kept = 0;
    for (size_t i = 0; i < run->processes.count; i++) {
        if (all[i].process->ranks || all[i].process->deadlock.count ||
            has_parent_among(&all[i], all, kept))
            all[kept++] = all[i];
        else
            close_process(&all[i]);
    }
    run->processes.count = kept;
    qsort(all, kept, sizeof *all, compare_ranks);
    for (size_t i = 1; i < kept; i++)
        if (all[i].process->ranks && place_of(&all[i]) == place_of(&all[i - 1]))
            return hl_fail(err, "%s and %s are both rank %u; name the files of one MPI job",
                           all[i - 1].path, all[i].path, all[i].process->rank);
    return HL_OK;
}

/* A flaw within a file says more than the run's own, which may only follow from it. */
static hl_status find_flaw(hl_thread_run *run, hl_error *err)
{
    uint32_t ranks = 0;
    for (size_t i = 0; i < run->processes.count; i++) {
        const hl_run_process *process = &run->processes.items[i];
        const char *flaw = hl_event_reader_flaw(process->reader);
        if (flaw) {
            free(run->flaw);
            run->flaw = run->processes.count > 1 ? hl_text_format("%s: %s", process->path, flaw)
                                                 : strdup(flaw);
            return run->flaw ? HL_OK : hl_fail_memory(err);
        }
        ranks += process->process->ranks != 0;
    }
    bool one_trace = run->clock == HL_CLOCK_INSTRUCTIONS && run->processes.count == 1;
    if (ranks >= run->ranks || one_trace)
        return HL_OK;
    free(run->flaw);
    run->flaw = hl_text_format("only %u of its %u ranks have a file", ranks, run->ranks);
    return run->flaw ? HL_OK : hl_fail_memory(err);
}

static uint64_t start_on_first_clock(const hl_thread_run *run, const hl_run_process *process)
{
    return process->process->start +
           hl_process_shift(process->process, run->processes.items[0].process);
}

/* Traces have no clock in common, so replay_all moves each to where the one before ends. */
static void align_clocks(hl_thread_run *run)
{
    run->clock = run->processes.items[0].process->clock;
    uint64_t origin = UINT64_MAX;
    for (size_t i = 0; i < run->processes.count; i++)
        origin = hl_least(origin, start_on_first_clock(run, &run->processes.items[i]));
    for (size_t i = 0; i < run->processes.count; i++) {
        hl_run_process *process = &run->processes.items[i];
        process->start = hl_least(start_on_first_clock(run, process) - origin, HL_LONGEST_TIME);
        run->blind_spots |= process->process->blind_spots;
    }
}

static char *label_of(const hl_thread_run *run, const hl_thread *thread)
{
    const hl_run_process *process = &run->processes.items[thread->process];
    const char *const *command = process->meta->origin.command;
    char owner[64] = "", rest[32] = "";
    if (process->process->ranks)
        snprintf(owner, sizeof owner, "rank %u", process->process->rank);
    else if (run->processes.count > 1)
        snprintf(owner, sizeof owner, "%.24s[%llu]", command && *command ? basename(*command) : "",
                 (unsigned long long)process->meta->origin.process);
    if (!*owner || thread->id != 1)
        snprintf(rest, sizeof rest, "%sthread %u", *owner ? " " : "", thread->id);
    return thread->name && *thread->name ? hl_text_format("%s%s (%s)", owner, rest, thread->name)
                                         : hl_text_format("%s%s", owner, rest);
}

static hl_status replay_all(hl_loader *loader, hl_error *err)
{
    hl_thread_run *run = loader->run;
    if (!hl_array_extend(&run->objects, 1) || !hl_array_extend(&loader->live_objects, 1))
        return hl_fail_memory(err);
    for (uint32_t i = 0; i < run->processes.count; i++) {
        hl_run_process *process = &run->processes.items[i];
        if (run->clock == HL_CLOCK_INSTRUCTIONS)
            process->start = hl_least(
                run->length + hl_least(process->process->start, HL_LONGEST_TIME), HL_LONGEST_TIME);
        HL_TRY(hl_replay_process(loader, i, err));
        run->length = hl_most(run->length, process->end);
    }
    for (size_t i = 0; i < run->threads.count; i++) {
        run->threads.items[i].label = label_of(run, &run->threads.items[i]);
        if (!run->threads.items[i].label)
            return hl_fail_memory(err);
    }
    return hl_matching_finish(&loader->matching, run) ? HL_OK : hl_fail_memory(err);
}

/* The actual deadlocks go first, and otherwise their order stays. */
static void put_actual_first(hl_thread_run *run)
{
    hl_deadlock *all = run->deadlocks.items;
    for (size_t i = 0, actual = 0; i < run->deadlocks.count; i++) {
        hl_deadlock deadlock = all[i];
        if (deadlock.actual) {
            memmove(&all[actual + 1], &all[actual], (i - actual) * sizeof *all);
            all[actual++] = deadlock;
        }
    }
}

static hl_status load(hl_thread_run *run, const char *const *paths, hl_binaries *binaries,
                      unsigned keep, hl_error *err)
{
    HL_TRY(open_files(run, paths, keep, err));
    if (!run->processes.count)
        return hl_misuse(err, "name a file that 'threads' or 'record --sync' made");
    for (size_t i = 0; i < run->processes.count; i++)
        hl_symbols_offer(run->processes.items[i].symbols, binaries);
    HL_TRY(note_origin(run, err));
    HL_TRY(keep_ranks(run, err));
    align_clocks(run);
    HL_TRY(hl_run_names_create(run, err));

    hl_loader loader = {.run = run, .keep = keep};
    hl_status status = replay_all(&loader, err);
    hl_loader_free(&loader);
    HL_TRY(status);
    put_actual_first(run);
    if (keep & HL_KEEP_PATH && run->clock == HL_CLOCK_NANOSECONDS && !hl_critical_path_find(run))
        return hl_fail_memory(err);
    return find_flaw(run, err);
}

hl_status hl_thread_run_load(hl_thread_run **out, const char *const *paths, hl_binaries *binaries,
                             unsigned keep, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    hl_status status = *out ? load(*out, paths, binaries, keep, err) : hl_fail_memory(err);
    if (status != HL_OK) {
        hl_thread_run_free(*out);
        *out = NULL;
    }
    return status;
}

static void free_owned(hl_thread_run *run)
{
    for (size_t i = 0; i < run->processes.count; i++)
        close_process(&run->processes.items[i]);
    for (size_t i = 0; i < run->stale.count; i++)
        free(run->stale.items[i]);
    for (size_t i = 0; i < run->threads.count; i++) {
        free(run->threads.items[i].label);
        free(run->threads.items[i].waits.items);
        free(run->threads.items[i].slices.items);
    }
    for (size_t i = 0; i < run->objects.count; i++) {
        free(run->objects.items[i].variable);
        free(run->objects.items[i].label);
    }
    for (size_t i = 0; i < run->deadlocks.count; i++)
        free(run->deadlocks.items[i].steps.items);
}

void hl_thread_run_free(hl_thread_run *run)
{
    if (!run)
        return;
    hl_run_names_free(run);
    free_owned(run);
    free(run->path);
    free(run->command);
    free(run->flaw);
    free(run->note);
    free(run->processes.items);
    free(run->stale.items);
    free(run->threads.items);
    free(run->objects.items);
    free(run->holds.items);
    free(run->hold_branches.items);
    free(run->deadlocks.items);
    free(run->transfers.items);
    free(run->phases.items);
    free(run->parts.items);
    free(run->critical_path.items);
    free(run);
}
