/* A second LOADED notice from one process id means that exec has replaced its program. */
#include "traces/interpose/process_table.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/parent.h"
#include "traces/isa/host.h"

/* NULL when memory runs out. */
static hl_pid_entry *entry_of(hl_process_table *table, pid_t id)
{
    uint32_t number;
    bool found = hl_array_extend(&table->pids, table->ids.keys.count + 1) &&
                 hl_numbering_get(&table->ids, (hl_triple){.a = (uint64_t)id}, &number);
    return found ? &table->pids.items[number] : NULL;
}

static hl_tracee *tracee_of(const hl_process_table *table, pid_t id)
{
    for (size_t i = 0; i < table->tracees.count; i++)
        if (table->tracees.items[i].id == id)
            return &table->tracees.items[i];
    return NULL;
}

static hl_status name_file(hl_process_table *table, pid_t id, const char *program, size_t *number,
                           hl_error *err)
{
    hl_collection *collection = table->collection;
    if (!hl_array_extend(&collection->files, 1))
        return hl_fail_memory(err);
    *number =
        id == table->program && !collection->files.items[0].path ? 0 : collection->files.count;
    if (*number && !hl_array_push(&collection->files, (hl_collected_file){0}))
        return hl_fail_memory(err);
    if (*number)
        HL_TRY(hl_run_output_add(&table->output, err));
    hl_collected_file *file = &collection->files.items[*number];
    file->path = strdup(table->output.files.items[*number].path);
    file->program = strdup(program ? program : "");
    return file->path && file->program ? HL_OK : hl_fail_memory(err);
}

/* All that is known of a process before its first event. */
static hl_process describe_process(const hl_process_table *table, pid_t id)
{
    cpu_set_t allowed;
    bool known = sched_getaffinity(id, sizeof allowed, &allowed) == 0;
    return (hl_process){
        .clock = HL_CLOCK_NANOSECONDS,
        .epoch = hl_clock_read(CLOCK_REALTIME) - hl_clock_read(CLOCK_MONOTONIC),
        .run = table->output.place.run,
        .host = table->host,
        .processors = (uint32_t)(known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN)),
    };
}

static hl_origin origin_of(const hl_run_output_file *file, pid_t id, const char *const *command)
{
    return (hl_origin){HL_HOST_ARCHITECTURE, "threads", command, (uint64_t)id, file->place};
}

static hl_status add_tracee(hl_process_table *table, pid_t id, int *area, hl_error *err)
{
    hl_tracee *old = tracee_of(table, id);
    if (old)
        HL_TRY(hl_process_table_finish(table, old, (hl_ending){.kind = HL_ENDED_EXEC}, err));
    hl_tracee fresh = {.id = id, .pidfd = -1, .process = describe_process(table, id)};
    const char **command = hl_proc_command(id);
    hl_status status = command && hl_array_reserve(&table->tracees, 1)
                           ? name_file(table, id, command[0], &fresh.file, err)
                           : hl_fail_memory(err);
    if (status == HL_OK) {
        const hl_run_output_file *file = &table->output.files.items[fresh.file];
        hl_origin origin = origin_of(file, id, command);
        origin.place.parent = (uint32_t)hl_parent_of(id);
        status = hl_tracee_open(&fresh, file->draft, &origin, area, err);
    }
    free((void *)command);
    if (status == HL_OK)
        table->tracees.items[table->tracees.count++] = fresh;
    else
        hl_tracee_free(&fresh);
    return status;
}

/*
 * Follows which program a process is expected to load. posix_spawn reports a launch afterwards, so
 * the program's own notice may have come first.
 */
static hl_status track_launch(hl_process_table *table, pid_t id, const hl_notice *notice,
                              hl_error *err)
{
    hl_pid_entry *entry = entry_of(table, id);
    if (!entry)
        return hl_fail_memory(err);
    if (notice->kind == HL_NOTICE_LAUNCH && entry->connected > notice->time)
        return HL_OK;
    if (notice->kind == HL_NOTICE_LOADED || notice->kind == HL_NOTICE_FORKED) {
        entry->connected = hl_clock_read(CLOCK_MONOTONIC);
        entry->reaped = false;
    }
    free(entry->expected);
    bool launching = notice->kind == HL_NOTICE_LAUNCH;
    entry->expected = launching ? strndup(notice->program, sizeof notice->program) : NULL;
    entry->launched = notice->time;
    hl_tracee *tracee = tracee_of(table, id);
    if (tracee)
        tracee->launching = launching;
    return launching && !entry->expected ? hl_fail_memory(err) : HL_OK;
}

hl_status hl_process_table_take_notice(hl_process_table *table, pid_t sender,
                                       const hl_notice *notice, int *area, hl_error *err)
{
    *area = -1;
    hl_tracee *tracee = tracee_of(table, sender);
    switch (notice->kind) {
    case HL_NOTICE_LOADED:
    case HL_NOTICE_FORKED:
        HL_TRY(track_launch(table, sender, notice, err));
        return add_tracee(table, sender, area, err);
    case HL_NOTICE_LAUNCH:
    case HL_NOTICE_LAUNCH_FAILED:
        return track_launch(table, notice->process ? notice->process : sender, notice, err);
    case HL_NOTICE_NEW_CODE:
        return tracee ? hl_tracee_read_modules(tracee, err) : HL_OK;
    default:
        return HL_OK;
    }
}

hl_status hl_process_table_note_reaped(hl_process_table *table, pid_t id, int wait_status,
                                       hl_error *err)
{
    hl_pid_entry *entry = entry_of(table, id);
    if (!entry)
        return hl_fail_memory(err);
    entry->reaped = true;
    entry->wait_status = wait_status;
    entry->ended = hl_clock_read(CLOCK_MONOTONIC);
    return HL_OK;
}

static hl_ending ending_of_status(int status)
{
    return WIFSIGNALED(status) ? (hl_ending){HL_ENDED_SIGNAL, (uint32_t)WTERMSIG(status)}
                               : (hl_ending){HL_ENDED_EXIT, (uint32_t)WEXITSTATUS(status)};
}

/* Only a process's parent learns which signal killed it. */
hl_ending hl_process_table_ending(const hl_process_table *table, const hl_tracee *tracee)
{
    uint32_t number;
    if (tracee->launching)
        return (hl_ending){.kind = HL_ENDED_EXEC};
    if (hl_numbering_find(&table->ids, (hl_triple){.a = (uint64_t)tracee->id}, &number) &&
        table->pids.items[number].reaped)
        return ending_of_status(table->pids.items[number].wait_status);
    if (tracee->merge.area->exit_time)
        return (hl_ending){HL_ENDED_EXIT, tracee->merge.area->exit_status};
    return (hl_ending){.kind = HL_ENDED_VANISHED};
}

/* Ends a file that has just been kept, or takes over its writer if it is the first. */
static hl_status end_file(hl_process_table *table, size_t number, pid_t id,
                          hl_event_writer **writer, hl_error *err)
{
    hl_collected_file *file = &table->collection->files.items[number];
    file->finished = true;
    if (!number) {
        table->first = *writer;
        *writer = NULL;
        return HL_OK;
    }
    HL_TRY(hl_event_writer_end(*writer, NULL, file->ending, err));
    hl_run_member member = {table->output.files.items[number].place.number, (uint64_t)id, 0,
                            file->program};
    return hl_member_list_add(&table->output.member_list, member) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_process_table_finish(hl_process_table *table, hl_tracee *tracee, hl_ending ending,
                                  hl_error *err)
{
    if (!table->has_mpi && hl_tracee_uses(tracee, "libmpi"))
        tracee->process.blind_spots |= HL_BLIND_MPI;
    hl_status status = hl_tracee_finish(tracee, err);
    hl_collected_file *file = &table->collection->files.items[tracee->file];
    table->output.member_list.unrecorded += tracee->cut_off;
    file->cut_off = tracee->cut_off;
    file->events = tracee->events;
    file->threads = tracee->threads;
    file->blind_spots = tracee->process.blind_spots;
    file->ending = ending;
    if (status == HL_OK)
        status = end_file(table, tracee->file, tracee->id, &tracee->writer, err);
    hl_tracee_free(tracee);
    return status;
}

void hl_process_table_drop_finished(hl_process_table *table)
{
    size_t kept = 0;
    for (size_t i = 0; i < table->tracees.count; i++)
        if (table->tracees.items[i].writer && kept++ != i)
            table->tracees.items[kept - 1] = table->tracees.items[i];
    table->tracees.count = kept;
}

static hl_status write_unobserved(hl_process_table *table, pid_t id, const hl_pid_entry *entry,
                                  const char *const *command, hl_error *err)
{
    size_t number;
    HL_TRY(name_file(table, id, entry->expected, &number, err));
    hl_collected_file *file = &table->collection->files.items[number];
    hl_process process = describe_process(table, 0);
    process.start = entry->launched;
    process.end = entry->reaped ? entry->ended : entry->launched;
    process.blind_spots = file->blind_spots = HL_BLIND_PROGRAM;
    if (entry->reaped)
        file->ending = ending_of_status(entry->wait_status);
    const char *const name_alone[] = {entry->expected, NULL};
    const hl_run_output_file *output = &table->output.files.items[number];
    hl_origin origin = origin_of(output, id, number ? name_alone : command);

    hl_event_writer *writer;
    HL_TRY(hl_event_writer_create(&writer, output->draft, &origin, &process, err));
    hl_status status = hl_event_writer_keep(writer, &process, err);
    if (status == HL_OK)
        status = end_file(table, number, id, &writer, err);
    hl_event_writer_free(writer);
    return status;
}

hl_status hl_process_table_finish_run(hl_process_table *table, const char *const *command,
                                      hl_error *err)
{
    for (size_t i = 0; i < table->ids.keys.count; i++)
        if (table->pids.items[i].expected)
            HL_TRY(write_unobserved(table, (pid_t)table->ids.keys.items[i].a, &table->pids.items[i],
                                    command, err));
    if (!table->first)
        return hl_fail(err, "%s was killed before it could be observed", command[0]);
    HL_TRY(hl_event_writer_end(table->first, &table->output.member_list,
                               table->collection->files.items[0].ending, err));
    return hl_run_output_commit(&table->output, err);
}

void hl_process_table_free(hl_process_table *table)
{
    for (size_t i = 0; i < table->tracees.count; i++)
        hl_tracee_free(&table->tracees.items[i]);
    for (size_t i = 0; i < table->pids.count; i++)
        free(table->pids.items[i].expected);
    free(table->tracees.items);
    free(table->pids.items);
    hl_event_writer_free(table->first);
    hl_run_output_free(&table->output);
    hl_numbering_free(&table->ids);
    *table = (hl_process_table){0};
}
