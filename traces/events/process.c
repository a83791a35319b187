/* Records are as in a META chunk: a kind, and a block to which later versions may add. */
#include "traces/events/process.h"

#include <stdlib.h>
#include <string.h>

#include "traces/events/layout.h"
#include "traces/format/batch.h"

enum {
    RECORD_PROCESS = 1,
    RECORD_DEADLOCK_STEP
};

const char *hl_blind_spot_text(uint32_t bit)
{
    switch (bit) {
    case HL_BLIND_PROGRAM:
        return "the program did not load hotloop's library (it is static, set-user-id or 32-bit, "
               "or its environment was cleared), so its threads and locks are not observable";
    case HL_BLIND_FUTEX:
        return "a thread blocked in a raw futex, whose holder and contention are not observable";
    case HL_BLIND_THREADS:
        return "a thread was not made by pthread_create, or was one too many, so its waits are "
               "not observable";
    case HL_BLIND_SCHEDULER:
        return "the kernel keeps no scheduler statistics, so waiting for a processor is not "
               "observable";
    case HL_BLIND_HEAP:
        return "memory comes from another allocator (the program's own, a plug-in's, or that of "
               "the "
               "second C library that dlmopen loads), whose heap is not observable";
    case HL_BLIND_MPI:
        return "hotloop was not built for the program's MPI, so its messages are not observable";
    case HL_BLIND_OPENMP:
        return "the program's OpenMP runtime is not the shared libgomp, so its regions are not "
               "observable";
    case HL_BLIND_HANDLERS:
        return "a signal handler interrupted the noting of an event, so its own calls were not "
               "observable";
    case HL_BLIND_TASKS:
        return "not all OpenMP tasks and ordered sections were observable, so work and waiting "
               "there are not told apart";
    case HL_BLIND_PLUGIN:
        return "a plug-in opened with dlmopen or RTLD_DEEPBIND has its own copy of a function for "
               "threads, waits or memory, whose calls are not observable";
    default:
        return "something that only a later hotloop knows of was not observable";
    }
}

uint64_t hl_process_shift(const hl_process *process, const hl_process *other)
{
    bool same_clock =
        strcmp(process->host ? process->host : "", other->host ? other->host : "") == 0;
    return same_clock ? 0 : process->epoch - other->epoch;
}

static void put_step(hl_bytes *out, const hl_deadlock_step *step)
{
    const hl_event *wait = &step->wait;
    const uint64_t numbers[] = {wait->time, wait->position, wait->thread,
                                wait->type, wait->flags,    wait->object};
    hl_bytes fields = {0};
    for (size_t i = 0; i < HL_LENGTH(numbers); i++)
        hl_bytes_put_number(&fields, numbers[i]);
    hl_stack_put(&fields, wait->stack);
    hl_stack_put(&fields, step->held);
    hl_bytes_put_record(out, RECORD_DEADLOCK_STEP, &fields);
}

void hl_process_put(hl_bytes *out, const hl_process *process)
{
    const uint64_t numbers[] = {process->clock, process->start, process->end,
                                process->epoch, process->run,   process->processors,
                                process->rank,  process->ranks, process->blind_spots};
    hl_bytes fields = {0};
    for (size_t i = 0; i < HL_LENGTH(numbers); i++)
        hl_bytes_put_number(&fields, numbers[i]);
    hl_bytes_put_string(&fields, process->host);
    hl_bytes_put_record(out, RECORD_PROCESS, &fields);
    for (size_t i = 0; i < process->deadlock.count; i++)
        put_step(out, &process->deadlock.items[i]);
}

static uint64_t read_time(hl_cursor *fields)
{
    uint64_t time = hl_cursor_number(fields);
    if (time > HL_MAX_EVENT_TIME)
        hl_cursor_fail(fields);
    return time;
}

static void read_process(hl_process *process, hl_cursor *fields)
{
    hl_process_free(process);
    process->clock = (hl_event_clock)hl_cursor_at_most(fields, HL_CLOCK_INSTRUCTIONS);
    process->start = read_time(fields);
    process->end = read_time(fields);
    process->epoch = hl_cursor_number(fields);
    process->run = hl_cursor_number(fields);
    process->processors = hl_cursor_at_most(fields, UINT32_MAX);
    process->rank = hl_cursor_at_most(fields, INT32_MAX);
    process->ranks = hl_cursor_at_most(fields, INT32_MAX);
    process->blind_spots = (uint32_t)hl_cursor_number(fields);
    process->host = hl_cursor_string(fields);
    if (process->ranks && process->rank >= process->ranks)
        hl_cursor_fail(fields);
}

static hl_stack read_own_stack(hl_cursor *fields)
{
    uint64_t *frames = malloc(HL_MAX_STACK * sizeof *frames);
    if (frames)
        return hl_stack_read(fields, frames);
    hl_cursor_fail(fields);
    return (hl_stack){0};
}

static void free_step(hl_deadlock_step *step)
{
    free((void *)step->wait.stack.frames);
    free((void *)step->held.frames);
}

static bool read_step(hl_process *process, hl_cursor *fields)
{
    if (!hl_array_reserve(&process->deadlock, 1))
        return false;
    hl_deadlock_step step = {.wait.kind = HL_EVENT_WAIT};
    step.wait.time = read_time(fields);
    step.wait.position = read_time(fields);
    step.wait.thread = hl_cursor_at_most(fields, HL_MAX_THREAD);
    uint64_t type = hl_cursor_number(fields);
    step.wait.type = type < HL_OBJECT_TYPES ? (uint8_t)type : HL_OBJECT_NONE;
    step.wait.flags = (uint16_t)hl_cursor_number(fields);
    step.wait.object = hl_cursor_number(fields);
    step.wait.stack = read_own_stack(fields);
    step.held = read_own_stack(fields);
    if (!step.wait.thread)
        hl_cursor_fail(fields);
    if (fields->failed)
        free_step(&step);
    else
        process->deadlock.items[process->deadlock.count++] = step;
    return true;
}

hl_status hl_process_read(hl_process *process, hl_cursor records, hl_error *err)
{
    while (hl_cursor_left(&records)) {
        uint64_t kind = hl_cursor_number(&records);
        hl_cursor fields = hl_cursor_block(&records);
        if (kind == RECORD_PROCESS)
            read_process(process, &fields);
        else if (kind == RECORD_DEADLOCK_STEP && !read_step(process, &fields))
            return hl_fail_memory(err);
        if (fields.failed)
            return hl_fail(err, "malformed record");
    }
    return HL_OK;
}

void hl_process_free(hl_process *process)
{
    for (size_t i = 0; i < process->deadlock.count; i++)
        free_step(&process->deadlock.items[i]);
    free(process->deadlock.items);
    free((char *)process->host);
    memset(process, 0, sizeof *process);
}
