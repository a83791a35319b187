/* A second greeting from one process id means that exec has replaced the program that was there. */
#include "traces/interpose/family.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* NULL when memory runs out. */
static hl_relative *relative_of(hl_family *family, pid_t id)
{
    uint32_t number;
    bool found = hl_array_extend(&family->relatives, family->ids.keys.count + 1) &&
                 hl_numbering_get(&family->ids, (hl_triple){.a = (uint64_t)id}, &number);
    return found ? &family->relatives.items[number] : NULL;
}

static hl_subject *subject_of(const hl_family *family, pid_t id)
{
    for (size_t i = 0; i < family->subjects.count; i++)
        if (family->subjects.items[i].id == id)
            return &family->subjects.items[i];
    return NULL;
}

static hl_status name_file(hl_family *family, pid_t id, const char *program, size_t *number,
                           hl_error *err)
{
    hl_collection *collection = family->collection;
    if (!hl_array_extend(&collection->files, 1))
        return hl_fail_memory(err);
    *number =
        id == family->program && !collection->files.items[0].path ? 0 : collection->files.count;
    if (*number && !hl_array_push(&collection->files, (hl_collected_file){0}))
        return hl_fail_memory(err);
    hl_collected_file *file = &collection->files.items[*number];
    file->path = hl_run_output_path(&family->output, *number);
    file->program = strdup(program ? program : "");
    return file->path && file->program ? HL_OK : hl_fail_memory(err);
}

/* All that is known of a process before its first event. */
static hl_process describe_process(const hl_family *family, pid_t id)
{
    cpu_set_t allowed;
    bool known = sched_getaffinity(id, sizeof allowed, &allowed) == 0;
    return (hl_process){
        .clock = HL_CLOCK_NANOSECONDS,
        .epoch = hl_clock_read(CLOCK_REALTIME) - hl_clock_read(CLOCK_MONOTONIC),
        .run = family->output.run,
        .host = family->host,
        .processors = (uint32_t)(known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN)),
    };
}

static hl_origin origin_of(pid_t id, const char *const *command)
{
    return (hl_origin){"x86-64", "threads", command, (uint64_t)id};
}

static hl_status welcome(hl_family *family, pid_t id, int *board, hl_error *err)
{
    hl_subject *old = subject_of(family, id);
    if (old)
        HL_TRY(hl_family_finish(family, old, (hl_ending){.kind = HL_ENDED_EXEC}, err));
    hl_subject fresh = {.id = id, .pidfd = -1, .process = describe_process(family, id)};
    const char **command = hl_proc_command(id);
    hl_origin origin = origin_of(id, command);
    hl_status status = command && hl_array_reserve(&family->subjects, 1)
                           ? name_file(family, id, command[0], &fresh.file, err)
                           : hl_fail_memory(err);
    if (status == HL_OK)
        status = hl_subject_open(&fresh, family->collection->files.items[fresh.file].path, &origin,
                                 board, err);
    free((void *)command);
    if (status == HL_OK)
        family->subjects.items[family->subjects.count++] = fresh;
    else
        hl_subject_free(&fresh);
    return status;
}

/* posix_spawn tells of a launch afterwards, by when the program may have said hello. */
static hl_status await(hl_family *family, pid_t id, const hl_call *call, hl_error *err)
{
    hl_relative *relative = relative_of(family, id);
    if (!relative)
        return hl_fail_memory(err);
    if (call->kind == HL_CALL_LAUNCH && relative->greeted > call->time)
        return HL_OK;
    if (call->kind == HL_CALL_HELLO || call->kind == HL_CALL_FORKED) {
        relative->greeted = hl_clock_read(CLOCK_MONOTONIC);
        relative->reaped = false;
    }
    free(relative->awaited);
    bool launching = call->kind == HL_CALL_LAUNCH;
    relative->awaited = launching ? strndup(call->program, sizeof call->program) : NULL;
    relative->launched = call->time;
    hl_subject *subject = subject_of(family, id);
    if (subject)
        subject->launching = launching;
    return launching && !relative->awaited ? hl_fail_memory(err) : HL_OK;
}

hl_status hl_family_hear(hl_family *family, pid_t caller, const hl_call *call, int *board,
                         hl_error *err)
{
    *board = -1;
    hl_subject *subject = subject_of(family, caller);
    switch (call->kind) {
    case HL_CALL_HELLO:
    case HL_CALL_FORKED:
        HL_TRY(await(family, caller, call, err));
        return welcome(family, caller, board, err);
    case HL_CALL_LAUNCH:
    case HL_CALL_NO_LAUNCH:
        return await(family, call->process ? call->process : caller, call, err);
    case HL_CALL_NEW_CODE:
        return subject ? hl_subject_read_modules(subject, err) : HL_OK;
    default:
        return HL_OK;
    }
}

hl_status hl_family_note_reaped(hl_family *family, pid_t id, int wait_status, hl_error *err)
{
    hl_relative *relative = relative_of(family, id);
    if (!relative)
        return hl_fail_memory(err);
    relative->reaped = true;
    relative->wait_status = wait_status;
    relative->ended = hl_clock_read(CLOCK_MONOTONIC);
    return HL_OK;
}

static hl_ending ending_of_status(int status)
{
    return WIFSIGNALED(status) ? (hl_ending){HL_ENDED_SIGNAL, (uint32_t)WTERMSIG(status)}
                               : (hl_ending){HL_ENDED_EXIT, (uint32_t)WEXITSTATUS(status)};
}

/* Only a process's parent learns which signal killed it. */
hl_ending hl_family_ending(const hl_family *family, const hl_subject *subject)
{
    uint32_t number;
    if (subject->launching)
        return (hl_ending){.kind = HL_ENDED_EXEC};
    if (hl_numbering_find(&family->ids, (hl_triple){.a = (uint64_t)subject->id}, &number) &&
        family->relatives.items[number].reaped)
        return ending_of_status(family->relatives.items[number].wait_status);
    if (subject->drain.board->exit_time)
        return (hl_ending){HL_ENDED_EXIT, subject->drain.board->exit_status};
    return (hl_ending){.kind = HL_ENDED_VANISHED};
}

hl_status hl_family_finish(hl_family *family, hl_subject *subject, hl_ending ending, hl_error *err)
{
    if (!family->has_mpi && hl_subject_uses(subject, "libmpi"))
        subject->process.blind_spots |= HL_BLIND_MPI;
    hl_status status = hl_subject_finish(subject, ending, err);
    hl_collected_file *file = &family->collection->files.items[subject->file];
    file->finished = status == HL_OK;
    file->events = subject->events;
    file->threads = subject->threads;
    file->blind_spots = subject->process.blind_spots;
    file->ending = ending;
    hl_subject_free(subject);
    return status;
}

void hl_family_tidy(hl_family *family)
{
    size_t kept = 0;
    for (size_t i = 0; i < family->subjects.count; i++)
        if (family->subjects.items[i].writer && kept++ != i)
            family->subjects.items[kept - 1] = family->subjects.items[i];
    family->subjects.count = kept;
}

static hl_status write_unobserved(hl_family *family, pid_t id, const hl_relative *relative,
                                  const char *const *command, hl_error *err)
{
    size_t number;
    HL_TRY(name_file(family, id, relative->awaited, &number, err));
    hl_collected_file *file = &family->collection->files.items[number];
    hl_process process = describe_process(family, 0);
    process.start = relative->launched;
    process.end = relative->reaped ? relative->ended : relative->launched;
    process.blind_spots = file->blind_spots = HL_BLIND_PROGRAM;
    if (relative->reaped)
        file->ending = ending_of_status(relative->wait_status);
    const char *const name_alone[] = {relative->awaited, NULL};
    hl_origin origin = origin_of(id, number ? name_alone : command);

    hl_event_writer *writer;
    HL_TRY(hl_event_writer_create(&writer, file->path, &origin, &process, err));
    hl_status status = hl_event_writer_finish(writer, &process, file->ending, err);
    hl_event_writer_free(writer);
    file->finished = status == HL_OK;
    return status;
}

hl_status hl_family_write_unobserved(hl_family *family, const char *const *command, hl_error *err)
{
    for (size_t i = 0; i < family->ids.keys.count; i++)
        if (family->relatives.items[i].awaited)
            HL_TRY(write_unobserved(family, (pid_t)family->ids.keys.items[i].a,
                                    &family->relatives.items[i], command, err));
    return HL_OK;
}

void hl_family_free(hl_family *family)
{
    for (size_t i = 0; i < family->subjects.count; i++)
        hl_subject_free(&family->subjects.items[i]);
    for (size_t i = 0; i < family->relatives.count; i++)
        free(family->relatives.items[i].awaited);
    free(family->subjects.items);
    free(family->relatives.items);
    hl_numbering_free(&family->ids);
    *family = (hl_family){0};
}
