/* A branch is kept only if the marks allow it, then --start-at, --skip, --count and --stop-at. */
#include "traces/recorder/capture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "traces/recorder/marks_check.h"
#include "traces/recorder/sync_writer.h"
#include "traces/symbols/image.h"

struct hl_capture {
    hl_capture_context *shared;
    const hl_record_window *window;
    const hl_origin *origin;
    uint32_t parent; /* the id of the process that forked this one; 0 if none did */

    hl_writer *writer; /* NULL until there is something to keep */
    bool named;        /* whether `trace` is set */
    hl_sync_writer sync_writer;
    size_t trace; /* in the recording, and among the output's files */

    HL_ARRAY(hl_module) modules; /* those still mapped, oldest first */
    size_t modules_written;
    hl_addresses entries; /* of the function to start at */
    hl_addresses stops;   /* those of the function to stop at */

    bool marked, stopped; /* a mark has been seen; the last was HOTLOOP_STOP */
    bool has_start;       /* in some module; known only with `then_kill` */
    bool waiting;         /* for the --start-at function to be entered */
    uint64_t insns;       /* since counting started */
    bool past_window;
};

static bool is_special_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static hl_status take_name(hl_capture *capture, hl_error *err)
{
    hl_recording *recording = capture->shared->recording;
    hl_run_output *output = &capture->shared->output;
    if (recording->traces.count)
        HL_TRY(hl_run_output_add(output, err));
    hl_recorded_trace trace = {.path = strdup(output->files.items[recording->traces.count].path)};
    if (!trace.path || !hl_array_push(&recording->traces, trace)) {
        free(trace.path);
        return hl_fail_memory(err);
    }
    capture->trace = recording->traces.count - 1;
    capture->named = true;
    return HL_OK;
}

static hl_recorded_trace *trace_of(const hl_capture *capture)
{
    return &capture->shared->recording->traces.items[capture->trace];
}

static hl_status create_writer(hl_capture *capture, hl_error *err)
{
    const hl_run_output_file *file = &capture->shared->output.files.items[capture->trace];
    hl_origin origin = *capture->origin;
    origin.place = file->place;
    origin.place.parent = capture->parent;
    return hl_writer_create(&capture->writer, file->draft, &origin, err);
}

static hl_status prepare_file(hl_capture *capture, hl_error *err)
{
    if (!capture->named)
        HL_TRY(take_name(capture, err));
    if (!capture->writer)
        HL_TRY(create_writer(capture, err));
    for (; capture->modules_written < capture->modules.count; capture->modules_written++)
        HL_TRY(hl_writer_add_module(capture->writer,
                                    &capture->modules.items[capture->modules_written], err));
    return HL_OK;
}

static void rewind_window(hl_capture *capture)
{
    capture->waiting = capture->window->start_at != NULL;
    capture->insns = 0;
    capture->past_window = false;
}

static hl_status keep_module(hl_capture *capture, const hl_module *module, hl_error *err)
{
    hl_module copy = *module;
    char *path = strdup(module->path);
    copy.path = path;
    if (path && hl_array_push(&capture->modules, copy))
        return HL_OK;
    free(path);
    return hl_fail_memory(err);
}

static hl_status inherit(hl_capture *capture, const hl_capture *parent, hl_error *err)
{
    capture->sync_writer.process.blind_spots = parent->sync_writer.process.blind_spots;
    capture->parent = parent->origin ? (uint32_t)parent->origin->process : 0;
    capture->marked = parent->marked;
    capture->stopped = parent->stopped;
    capture->has_start = parent->has_start;
    capture->waiting = parent->waiting;
    for (size_t i = 0; i < parent->modules.count; i++)
        HL_TRY(keep_module(capture, &parent->modules.items[i], err));
    for (size_t i = 0; i < parent->entries.count; i++)
        if (!hl_array_push(&capture->entries, parent->entries.items[i]))
            return hl_fail_memory(err);
    for (size_t i = 0; i < parent->stops.count; i++)
        if (!hl_array_push(&capture->stops, parent->stops.items[i]))
            return hl_fail_memory(err);
    return HL_OK;
}

hl_status hl_capture_create(hl_capture **out, hl_capture_context *shared, const hl_capture *parent,
                            hl_error *err)
{
    hl_capture *capture = *out = calloc(1, sizeof *capture);
    if (!capture)
        return hl_fail_memory(err);
    capture->shared = shared;
    capture->window = &shared->request->window;
    capture->sync_writer.process =
        (hl_process){.run = shared->output.place.run, .blind_spots = HL_BLIND_PROGRAM};
    rewind_window(capture);
    hl_status status = parent ? inherit(capture, parent, err) : HL_OK;
    if (status != HL_OK) {
        hl_capture_free(capture);
        *out = NULL;
    }
    return status;
}

static bool is_in_window(const hl_capture *capture)
{
    return !capture->stopped && !capture->waiting && !capture->past_window &&
           capture->insns >= capture->window->skip;
}

hl_status hl_capture_begin(hl_capture *capture, const hl_origin *origin, hl_error *err)
{
    capture->origin = origin;
    return is_in_window(capture) ? prepare_file(capture, err) : HL_OK;
}

/* How many branches there are up to the first that leads to an entry, with it; 0 if none does. */
static size_t count_to_entry(const hl_addresses *entries, const hl_branch *branches, size_t count)
{
    for (size_t i = 0; entries->count && i < count; i++)
        for (size_t j = 0; j < entries->count; j++)
            if (branches[i].next == entries->items[j])
                return i + 1;
    return 0;
}

/*
 * How many branches go by before the function runs. A module is announced only after the branch
 * into it, so a function that is its first code to run is caught by hl_capture_add_module instead.
 */
static size_t wait_for_function(hl_capture *capture, const hl_branch *branches, size_t count)
{
    size_t passed = count_to_entry(&capture->entries, branches, count);
    capture->waiting = !passed;
    capture->shared->function_entered |= passed > 0;
    return passed ? passed : count;
}

/* How many of these branches of the window are kept: all, unless one leads to --stop-at. */
static size_t watch_for_stop(hl_capture *capture, const hl_branch *branches, size_t count)
{
    size_t kept = count_to_entry(&capture->stops, branches, count);
    capture->past_window |= kept > 0;
    capture->shared->recording->stop_entered |= kept > 0;
    return kept ? kept : count;
}

static bool leads_to_stop(const hl_capture *capture, const hl_batch *batch)
{
    for (size_t i = 0; capture->stops.count && i < batch->length; i++) {
        const hl_run *run = &batch->runs[batch->order[i]];
        if (count_to_entry(&capture->stops, run->branches, run->count))
            return true;
    }
    return false;
}

static void note_insns(hl_capture *capture, uint64_t insns)
{
    capture->insns = insns;
    if (capture->shared->most_insns < insns)
        capture->shared->most_insns = insns;
}

/* Counts off the branches that retire within the first `limit` instructions. */
static size_t count_up_to(hl_capture *capture, uint64_t limit, const hl_branch *branches,
                          size_t count)
{
    size_t i = 0;
    uint64_t insns = capture->insns;
    for (; i < count && insns <= limit && branches[i].insns <= limit - insns; i++)
        insns += branches[i].insns;
    note_insns(capture, insns);
    return i;
}

static uint64_t window_end(const hl_record_window *window)
{
    uint64_t end;
    bool endless = !window->count || __builtin_add_overflow(window->skip, window->count, &end);
    return endless ? UINT64_MAX : end;
}

hl_status hl_capture_add(hl_capture *capture, uint32_t thread, const hl_branch *branches,
                         size_t count, hl_error *err)
{
    capture->shared->branches += count;
    if (capture->stopped || capture->past_window)
        return HL_OK;
    size_t first = capture->waiting ? wait_for_function(capture, branches, count) : 0;
    size_t end = count;
    if (capture->window->skip)
        first += count_up_to(capture, capture->window->skip, branches + first, count - first);
    if (capture->window->skip || capture->window->count)
        end = first +
              count_up_to(capture, window_end(capture->window), branches + first, count - first);
    capture->past_window = end < count;
    if (first == count)
        return HL_OK;
    HL_TRY(prepare_file(capture, err));
    size_t kept = watch_for_stop(capture, branches + first, end - first);
    return hl_writer_add(capture->writer, thread, branches + first, kept, err);
}

static hl_status write_batch(hl_capture *capture, const hl_batch *batch, hl_error *err)
{
    HL_TRY(prepare_file(capture, err));
    uint64_t before = hl_writer_length(capture->writer).branches;
    HL_TRY(hl_writer_add_batch(capture->writer, batch, err));
    capture->shared->branches += hl_writer_length(capture->writer).branches - before;
    return HL_OK;
}

/* Only a batch in which the window may begin or end is split into its branches. */
hl_status hl_capture_add_batch(hl_capture *capture, const hl_batch *batch, hl_error *err)
{
    const hl_record_window *window = capture->window;
    bool counting = !capture->stopped && !capture->past_window;
    bool may_stop = counting && leads_to_stop(capture, batch);
    if (is_in_window(capture) && !window->skip && !window->count && !may_stop)
        return write_batch(capture, batch, err);
    hl_position length = {0};
    for (size_t i = 0; i < batch->length; i++)
        length = hl_position_after(length, &batch->runs[batch->order[i]]);
    bool skipped = capture->insns + length.insns < window->skip;
    bool inside =
        capture->insns > window->skip && capture->insns + length.insns < window_end(window);
    if (counting && (capture->waiting || may_stop || !(skipped || inside))) {
        for (size_t i = 0; i < batch->length; i++) {
            const hl_run *run = &batch->runs[batch->order[i]];
            HL_TRY(hl_capture_add(capture, batch->thread, run->branches, run->count, err));
        }
        return HL_OK;
    }
    if (counting)
        note_insns(capture, capture->insns + length.insns);
    if (counting && inside)
        return write_batch(capture, batch, err);
    capture->shared->branches += length.branches;
    return HL_OK;
}

static void forget_entries(hl_addresses *entries, uint64_t start, uint64_t end)
{
    size_t kept = 0;
    for (size_t i = 0; i < entries->count; i++)
        if (entries->items[i] < start || entries->items[i] >= end)
            entries->items[kept++] = entries->items[i];
    entries->count = kept;
}

/* Forgets the modules, and the functions' entries, that a new mapping hides. */
static void unmap(hl_capture *capture, uint64_t start, uint64_t end)
{
    size_t kept = 0;
    size_t written = capture->modules_written;
    for (size_t i = 0; i < capture->modules.count; i++) {
        hl_module old = capture->modules.items[i];
        if (old.start >= start && old.end <= end) {
            capture->modules_written -= i < written;
            free((char *)old.path);
        } else {
            capture->modules.items[kept++] = old;
        }
    }
    capture->modules.count = kept;
    forget_entries(&capture->entries, start, end);
    forget_entries(&capture->stops, start, end);
}

hl_status hl_capture_add_module(hl_capture *capture, const hl_module *module, uint64_t first_pc,
                                hl_error *err)
{
    unmap(capture, module->start, module->end);
    if (capture->shared->request->then_kill)
        capture->has_start |= hl_marks_has_start(module->path);
    const char *start = capture->window->start_at, *stop = capture->window->stop_at;
    if ((start && !hl_image_find_entries(module, NULL, start, &capture->entries)) ||
        (stop && !hl_image_find_entries(module, NULL, stop, &capture->stops)))
        return hl_fail_memory(err);
    if (is_in_window(capture))
        watch_for_stop(capture, &(hl_branch){.next = first_pc}, 1);
    capture->shared->function_found |= capture->entries.count > 0;
    if (capture->waiting && !capture->stopped)
        wait_for_function(capture, &(hl_branch){.next = first_pc}, 1);
    return keep_module(capture, module, err);
}

const char *hl_capture_module_path(const hl_capture *capture, size_t nth)
{
    return nth < capture->modules.count ? capture->modules.items[nth].path : NULL;
}

bool hl_capture_awaits_mark(const hl_capture *capture)
{
    return capture->past_window && capture->has_start && !capture->marked;
}

bool hl_capture_is_full(const hl_capture *capture)
{
    return capture->past_window && !hl_capture_awaits_mark(capture);
}

void hl_capture_note_lost_child(hl_capture *capture)
{
    capture->shared->output.member_list.unrecorded++;
}

hl_status hl_capture_add_event(hl_capture *capture, const hl_event *event, hl_error *err)
{
    if (!is_in_window(capture))
        return HL_OK;
    HL_TRY(prepare_file(capture, err));
    return hl_sync_writer_add(&capture->sync_writer, capture->writer, *event, err);
}

hl_process *hl_capture_process(hl_capture *capture)
{
    return &capture->sync_writer.process;
}

hl_status hl_capture_end_thread(hl_capture *capture, uint32_t thread, uint64_t insns, hl_error *err)
{
    if (!is_in_window(capture))
        return HL_OK;
    uint64_t room = window_end(capture->window) - capture->insns;
    HL_TRY(prepare_file(capture, err));
    return hl_writer_end_thread(capture->writer, thread, insns < room ? insns : room, err);
}

/* A mark comes without warning, so the run so far has been recorded. This starts the file again. */
static hl_status start_afresh(hl_capture *capture, hl_error *err)
{
    const char *path = capture->writer ? trace_of(capture)->path : NULL;
    if (path && is_special_file(path) && strcmp(path, "/dev/null") != 0)
        return hl_fail(err, "%s: HOTLOOP_START needs the trace to be a regular file", path);
    hl_writer_free(capture->writer);
    capture->writer = NULL;
    hl_sync_writer_clear(&capture->sync_writer);
    capture->modules_written = 0;
    rewind_window(capture);
    return HL_OK;
}

hl_status hl_capture_mark(hl_capture *capture, bool start, hl_error *err)
{
    if (start && !capture->marked)
        HL_TRY(start_afresh(capture, err));
    else if (start && capture->stopped && capture->writer)
        HL_TRY(hl_writer_add_gap(capture->writer, err));
    capture->marked = true;
    capture->stopped = !start;
    return HL_OK;
}

static hl_status finish_member(hl_capture *capture, const hl_recorded_trace *trace, hl_error *err)
{
    hl_run_output *output = &capture->shared->output;
    HL_TRY(hl_writer_finish(capture->writer, trace->ending, err));
    hl_run_member member = {output->files.items[capture->trace].place.number,
                            capture->origin->process, trace->length.insns, trace->program};
    return hl_member_list_add(&output->member_list, member) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_capture_finish(hl_capture *capture, hl_ending ending, hl_error *err)
{
    bool is_first = capture->named && !capture->trace;
    if (is_first && !capture->writer) {
        capture->shared->first_is_empty = true;
        HL_TRY(prepare_file(capture, err));
    }
    if (!capture->writer)
        return HL_OK;
    hl_recorded_trace *trace = trace_of(capture);
    if (capture->shared->request->sync) {
        HL_TRY(hl_sync_writer_finish(&capture->sync_writer, capture->writer, err));
        trace->blind_spots = capture->sync_writer.process.blind_spots;
    }
    trace->ending = capture->past_window ? (hl_ending){.kind = HL_ENDED_WINDOW} : ending;
    trace->length = hl_writer_length(capture->writer);
    trace->program = strdup(capture->origin->command[0]);
    if (!trace->program)
        return hl_fail_memory(err);
    if (!is_first)
        return finish_member(capture, trace, err);
    capture->shared->first = capture->writer;
    capture->writer = NULL;
    return HL_OK;
}

hl_status hl_capture_finish_run(hl_capture_context *shared, hl_error *err)
{
    if (!shared->first || (shared->first_is_empty && !shared->output.member_list.members.count))
        return HL_END;
    hl_writer_add_member_list(shared->first, &shared->output.member_list);
    HL_TRY(hl_writer_finish(shared->first, shared->recording->traces.items[0].ending, err));
    return hl_run_output_commit(&shared->output, err);
}

void hl_capture_free(hl_capture *capture)
{
    if (!capture)
        return;
    hl_writer_free(capture->writer);
    hl_sync_writer_clear(&capture->sync_writer);
    for (size_t i = 0; i < capture->modules.count; i++)
        free((char *)capture->modules.items[i].path);
    free(capture->modules.items);
    free(capture->entries.items);
    free(capture->stops.items);
    free(capture);
}
