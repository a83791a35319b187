/* Branches pass the marks first, then --start-at, then --skip, then --count. */
#include "traces/recorder/gate.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "traces/events/naming.h"
#include "traces/format/writer.h"
#include "traces/recorder/journal.h"
#include "traces/symbols/image.h"

struct hl_gate {
    hl_gates *gates;
    const hl_record_window *window;
    const hl_origin *origin;

    hl_writer *writer; /* NULL until something passes */
    bool named;        /* whether `trace` is set */
    hl_journal journal;
    size_t trace; /* in the recording */

    HL_ARRAY(hl_module) modules; /* those still mapped, oldest first */
    size_t modules_written;
    hl_addresses entries; /* of the function to start at */

    bool marked, stopped; /* whether a mark was passed, and the last was HOTLOOP_STOP */
    bool waiting;         /* for the function */
    uint64_t insns;       /* since counting started */
    bool past_window;
};

static bool is_special_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

char *hl_gates_next_path(const hl_gates *gates)
{
    return hl_naming_path(gates->request->output, HL_TRACE_SUFFIX, gates->recording->traces.count);
}

static hl_status take_name(hl_gate *gate, hl_error *err)
{
    hl_recording *recording = gate->gates->recording;
    hl_recorded_trace trace = {.path = hl_gates_next_path(gate->gates)};
    if (!trace.path || !hl_array_push(&recording->traces, trace)) {
        free(trace.path);
        return hl_fail_memory(err);
    }
    gate->trace = recording->traces.count - 1;
    gate->named = true;
    return HL_OK;
}

void hl_gates_find_leftover(const hl_gates *gates)
{
    char *path = hl_gates_next_path(gates);
    struct stat status;
    if (path && stat(path, &status) == 0 && S_ISREG(status.st_mode))
        gates->recording->leftover = path;
    else
        free(path);
}

static hl_recorded_trace *trace_of(const hl_gate *gate)
{
    return &gate->gates->recording->traces.items[gate->trace];
}

static hl_status prepare_file(hl_gate *gate, hl_error *err)
{
    if (!gate->named)
        HL_TRY(take_name(gate, err));
    if (!gate->writer)
        HL_TRY(hl_writer_create(&gate->writer, trace_of(gate)->path, gate->origin, err));
    for (; gate->modules_written < gate->modules.count; gate->modules_written++)
        HL_TRY(
            hl_writer_add_module(gate->writer, &gate->modules.items[gate->modules_written], err));
    return HL_OK;
}

static void rewind_window(hl_gate *gate)
{
    gate->waiting = gate->window->start_at != NULL;
    gate->insns = 0;
    gate->past_window = false;
}

static hl_status keep_module(hl_gate *gate, const hl_module *module, hl_error *err)
{
    hl_module copy = *module;
    char *path = strdup(module->path);
    copy.path = path;
    if (path && hl_array_push(&gate->modules, copy))
        return HL_OK;
    free(path);
    return hl_fail_memory(err);
}

static hl_status inherit(hl_gate *gate, const hl_gate *parent, hl_error *err)
{
    gate->journal.process.blind_spots = parent->journal.process.blind_spots;
    gate->marked = parent->marked;
    gate->stopped = parent->stopped;
    gate->waiting = parent->waiting;
    for (size_t i = 0; i < parent->modules.count; i++)
        HL_TRY(keep_module(gate, &parent->modules.items[i], err));
    for (size_t i = 0; i < parent->entries.count; i++)
        if (!hl_array_push(&gate->entries, parent->entries.items[i]))
            return hl_fail_memory(err);
    return HL_OK;
}

hl_status hl_gate_create(hl_gate **out, hl_gates *gates, const hl_gate *parent, hl_error *err)
{
    hl_gate *gate = *out = calloc(1, sizeof *gate);
    if (!gate)
        return hl_fail_memory(err);
    gate->gates = gates;
    gate->window = &gates->request->window;
    gate->journal.process = (hl_process){.run = gates->run, .blind_spots = HL_BLIND_PROGRAM};
    rewind_window(gate);
    hl_status status = parent ? inherit(gate, parent, err) : HL_OK;
    if (status != HL_OK) {
        hl_gate_free(gate);
        *out = NULL;
    }
    return status;
}

static bool is_open(const hl_gate *gate)
{
    return !gate->stopped && !gate->waiting && !gate->past_window &&
           gate->insns >= gate->window->skip;
}

hl_status hl_gate_begin(hl_gate *gate, const hl_origin *origin, hl_error *err)
{
    gate->origin = origin;
    return is_open(gate) ? prepare_file(gate, err) : HL_OK;
}

/*
 * How many branches go by before the function runs. A module is announced only after the branch
 * into it, so a function that is its first code to run is caught by hl_gate_add_module instead.
 */
static size_t wait_for_function(hl_gate *gate, const hl_branch *branches, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < gate->entries.count; j++) {
            if (branches[i].next == gate->entries.items[j]) {
                gate->waiting = false;
                gate->gates->function_entered = true;
                return i + 1;
            }
        }
    }
    return count;
}

static void note_insns(hl_gate *gate, uint64_t insns)
{
    gate->insns = insns;
    if (gate->gates->most_insns < insns)
        gate->gates->most_insns = insns;
}

/* Counts off the branches that retire within the first `limit` instructions. */
static size_t count_up_to(hl_gate *gate, uint64_t limit, const hl_branch *branches, size_t count)
{
    size_t i = 0;
    uint64_t insns = gate->insns;
    for (; i < count && insns <= limit && branches[i].insns <= limit - insns; i++)
        insns += branches[i].insns;
    note_insns(gate, insns);
    return i;
}

static uint64_t window_end(const hl_record_window *window)
{
    uint64_t end;
    bool endless = !window->count || __builtin_add_overflow(window->skip, window->count, &end);
    return endless ? UINT64_MAX : end;
}

hl_status hl_gate_add(hl_gate *gate, uint32_t thread, const hl_branch *branches, size_t count,
                      hl_error *err)
{
    gate->gates->branches += count;
    if (gate->stopped || gate->past_window)
        return HL_OK;
    size_t first = gate->waiting ? wait_for_function(gate, branches, count) : 0;
    size_t end = count;
    if (gate->window->skip)
        first += count_up_to(gate, gate->window->skip, branches + first, count - first);
    if (gate->window->skip || gate->window->count)
        end = first + count_up_to(gate, window_end(gate->window), branches + first, count - first);
    gate->past_window = end < count;
    if (first == count)
        return HL_OK;
    HL_TRY(prepare_file(gate, err));
    return hl_writer_add(gate->writer, thread, branches + first, end - first, err);
}

static hl_status write_batch(hl_gate *gate, const hl_batch *batch, hl_error *err)
{
    HL_TRY(prepare_file(gate, err));
    uint64_t before = hl_writer_length(gate->writer).branches;
    HL_TRY(hl_writer_add_batch(gate->writer, batch, err));
    gate->gates->branches += hl_writer_length(gate->writer).branches - before;
    return HL_OK;
}

/* Only a batch in which the gate may open or close is taken apart. */
hl_status hl_gate_add_batch(hl_gate *gate, const hl_batch *batch, hl_error *err)
{
    const hl_record_window *window = gate->window;
    if (is_open(gate) && !window->skip && !window->count)
        return write_batch(gate, batch, err);
    hl_position length = {0};
    for (size_t i = 0; i < batch->length; i++)
        length = hl_position_after(length, &batch->runs[batch->order[i]]);
    bool counting = !gate->stopped && !gate->past_window;
    bool skipped = gate->insns + length.insns < window->skip;
    bool inside = gate->insns > window->skip && gate->insns + length.insns < window_end(window);
    if (counting && (gate->waiting || !(skipped || inside))) {
        for (size_t i = 0; i < batch->length; i++) {
            const hl_run *run = &batch->runs[batch->order[i]];
            HL_TRY(hl_gate_add(gate, batch->thread, run->branches, run->count, err));
        }
        return HL_OK;
    }
    if (counting)
        note_insns(gate, gate->insns + length.insns);
    if (counting && inside)
        return write_batch(gate, batch, err);
    gate->gates->branches += length.branches;
    return HL_OK;
}

/* Forgets the modules, and the function's entries, that a new mapping hides. */
static void unmap(hl_gate *gate, uint64_t start, uint64_t end)
{
    size_t kept = 0;
    size_t written = gate->modules_written;
    for (size_t i = 0; i < gate->modules.count; i++) {
        hl_module old = gate->modules.items[i];
        if (old.start >= start && old.end <= end) {
            gate->modules_written -= i < written;
            free((char *)old.path);
        } else {
            gate->modules.items[kept++] = old;
        }
    }
    gate->modules.count = kept;

    kept = 0;
    for (size_t i = 0; i < gate->entries.count; i++)
        if (gate->entries.items[i] < start || gate->entries.items[i] >= end)
            gate->entries.items[kept++] = gate->entries.items[i];
    gate->entries.count = kept;
}

hl_status hl_gate_add_module(hl_gate *gate, const hl_module *module, uint64_t first_pc,
                             hl_error *err)
{
    unmap(gate, module->start, module->end);
    const char *function = gate->window->start_at;
    if (function && !hl_image_find_entries(module, function, &gate->entries))
        return hl_fail_memory(err);
    gate->gates->function_found |= gate->entries.count > 0;
    if (gate->waiting && !gate->stopped)
        wait_for_function(gate, &(hl_branch){.next = first_pc}, 1);
    return keep_module(gate, module, err);
}

hl_status hl_gate_add_event(hl_gate *gate, const hl_event *event, hl_error *err)
{
    if (!is_open(gate))
        return HL_OK;
    HL_TRY(prepare_file(gate, err));
    return hl_journal_add(&gate->journal, gate->writer, *event, err);
}

hl_process *hl_gate_process(hl_gate *gate)
{
    return &gate->journal.process;
}

hl_status hl_gate_end_thread(hl_gate *gate, uint32_t thread, uint64_t insns, hl_error *err)
{
    if (!is_open(gate))
        return HL_OK;
    uint64_t room = window_end(gate->window) - gate->insns;
    HL_TRY(prepare_file(gate, err));
    return hl_writer_end_thread(gate->writer, thread, insns < room ? insns : room, err);
}

/*
 * Nothing said that a mark would come, so the run so far has been recorded: start the file again.
 */
static hl_status start_afresh(hl_gate *gate, hl_error *err)
{
    const char *path = gate->writer ? trace_of(gate)->path : NULL;
    if (path && is_special_file(path) && strcmp(path, "/dev/null") != 0)
        return hl_fail(err, "%s: HOTLOOP_START needs the trace to be a regular file", path);
    hl_writer_free(gate->writer);
    gate->writer = NULL;
    hl_journal_clear(&gate->journal);
    gate->modules_written = 0;
    rewind_window(gate);
    return HL_OK;
}

hl_status hl_gate_mark(hl_gate *gate, bool start, hl_error *err)
{
    if (start && !gate->marked)
        HL_TRY(start_afresh(gate, err));
    else if (start && gate->stopped && gate->writer)
        HL_TRY(hl_writer_add_gap(gate->writer, err));
    gate->marked = true;
    gate->stopped = !start;
    return HL_OK;
}

hl_status hl_gate_finish(hl_gate *gate, hl_ending ending, hl_error *err)
{
    if (!gate->writer)
        return HL_OK;
    if (gate->past_window)
        ending = (hl_ending){.kind = HL_ENDED_WINDOW};
    bool sync = gate->gates->request->sync;
    if (sync)
        HL_TRY(hl_journal_finish(&gate->journal, gate->writer, err));
    char *program = strdup(gate->origin->command[0]);
    if (!program)
        return hl_fail_memory(err);
    hl_status status = hl_writer_finish(gate->writer, ending, err);
    if (status == HL_OK)
        *trace_of(gate) =
            (hl_recorded_trace){trace_of(gate)->path, program, hl_writer_length(gate->writer),
                                ending, sync ? gate->journal.process.blind_spots : 0};
    else
        free(program);
    return status;
}

void hl_gate_free(hl_gate *gate)
{
    if (!gate)
        return;
    hl_writer_free(gate->writer);
    hl_journal_clear(&gate->journal);
    for (size_t i = 0; i < gate->modules.count; i++)
        free((char *)gate->modules.items[i].path);
    free(gate->modules.items);
    free(gate->entries.items);
    free(gate);
}
