/*
 * The tool defines each edge once, in a message, and from then on sends only its number. An edge is
 * either a branch, or adds its instructions to the running thread's next branch:
 *
 *     edge 0: 3 instructions, then a system call
 *     edge 1: 2 instructions, the last a branch taken from 0x120 to 0x100
 *
 * The edges 0 1 thus give one branch, from 0x120 to 0x100, that counts 5 instructions.
 *
 * The run finder takes nearly all edges, as whole runs. Those that it leaves are taken here one at
 * a time, as far as the end of a run.
 */
#include "traces/recorder/stream.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "traces/recorder/run_finder.h"
#include "traces/recorder/sanitizers.h"
#include "traces/recorder/wrapper_filter.h"
#include "traces/symbols/identity.h"

typedef struct thread {
    uint64_t pc;    /* where its current block starts */
    uint64_t last;  /* its latest instruction, if that was no branch */
    uint32_t insns; /* since its latest branch, up to `pc` */
    bool alive;
    bool between_runs; /* its next edge starts a run */
} thread;

struct hl_stream {
    hl_capture *capture;
    hl_wrapper_filter filter; /* branches go through it to the capture */
    hl_code code;
    hl_run_finder *finder;
    hl_begin_message begin;
    HL_ARRAY(char *) command;
    hl_origin origin;
    HL_ARRAY(thread) threads; /* by number */
    uint32_t running;
    hl_ending ending;
    hl_edge unrunnable; /* the latest edge that led to such an instruction; kind 0 if none */
};

static hl_status corrupted(hl_error *err)
{
    return hl_fail(err, HL_STREAM_CORRUPTED);
}

hl_status hl_stream_create(hl_stream **out, hl_capture_context *shared, const hl_stream *parent,
                           hl_error *err)
{
    hl_stream *stream = *out = calloc(1, sizeof *stream);
    if (!stream)
        return hl_fail_memory(err);
    stream->ending.kind = HL_ENDED_VANISHED;
    hl_status status =
        hl_capture_create(&stream->capture, shared, parent ? parent->capture : NULL, err);
    stream->filter =
        (hl_wrapper_filter){.capture = stream->capture,
                            .library = parent ? parent->filter.library : (hl_library_range){0}};
    if (status == HL_OK)
        status = hl_run_finder_create(&stream->finder, err);
    if (status == HL_OK && parent && !hl_code_copy(&stream->code, &parent->code))
        status = hl_fail_memory(err);
    if (status != HL_OK) {
        hl_stream_free(stream);
        *out = NULL;
    }
    return status;
}

/* Takes edges up to a message or the end of a run, and returns through `at` where it stopped. */
static hl_status take_edges(hl_stream *stream, const uint32_t **at, const uint32_t *end,
                            hl_error *err)
{
    const hl_edge *edges = stream->code.edges.items;
    size_t edge_count = stream->code.edges.count;
    thread state = stream->threads.items[stream->running];
    hl_branch batch[HL_MAX_RUN];
    size_t count = 0;
    const uint32_t *word = *at;
    state.between_runs = false;
    while (word < end && !state.between_runs && *word >> 1 < edge_count) {
        const hl_edge *edge = &edges[*word >> 1];
        state.pc = edge->next;
        if (*word++ & 1) {
            if (end - word < 2)
                return corrupted(err);
            memcpy(&state.pc, word, sizeof state.pc);
            word += 2;
        }
        state.insns += edge->insns;
        if (edge->kind < HL_KIND_COUNT) {
            batch[count++] = (hl_branch){edge->pc, state.pc, state.insns, (hl_kind)edge->kind};
            state.insns = 0;
            state.between_runs = hl_branch_ends_run(&batch[count - 1]) || count == HL_MAX_RUN;
        } else {
            state.last = edge->pc;
            if (edge->kind != HL_EDGE_PLAIN)
                stream->unrunnable = *edge;
        }
    }
    if (word == *at)
        return corrupted(err);
    *at = word;
    stream->threads.items[stream->running] = state;
    return hl_wrapper_filter_add(&stream->filter, stream->running, batch, count, err);
}

static hl_status take_runs(hl_stream *stream, const uint32_t **at, const uint32_t *end,
                           hl_error *err)
{
    if (!stream->running)
        return corrupted(err);
    thread *state = &stream->threads.items[stream->running];
    hl_batch batch = {0};
    if (state->between_runs)
        HL_TRY(hl_run_finder_take(stream->finder, &stream->code, at, end, &batch, err));
    if (!batch.length)
        return take_edges(stream, at, end, err);
    const hl_run *last = &batch.runs[batch.order[batch.length - 1]];
    state->pc = last->branches[last->count - 1].next;
    batch.thread = stream->running;
    return hl_wrapper_filter_add_batch(&stream->filter, &batch, err);
}

static hl_status take_argument(hl_stream *stream, const char *text, size_t size, hl_error *err)
{
    if (stream->origin.command)
        return corrupted(err);
    char *word = strndup(text, size);
    if (word && hl_array_push(&stream->command, word))
        return HL_OK;
    free(word);
    return hl_fail_memory(err);
}

static hl_status take_begin(hl_stream *stream, const char *bytes, size_t size, hl_error *err)
{
    static const char *const sources[] = {[HL_BY_VALGRIND] = "valgrind",
                                          [HL_BY_QEMU_USER] = "qemu-user",
                                          [HL_BY_QEMU_SYSTEM] = "qemu-system"};
    if (size != sizeof stream->begin || !stream->command.count || stream->origin.command)
        return corrupted(err);
    if (!hl_array_push(&stream->command, NULL))
        return hl_fail_memory(err);
    memcpy(&stream->begin, bytes, size - 1); /* the last byte stays 0 */
    if (stream->begin.recorder >= HL_LENGTH(sources))
        return corrupted(err);
    stream->origin = (hl_origin){.architecture = stream->begin.architecture,
                                 .source = sources[stream->begin.recorder],
                                 .command = (const char *const *)stream->command.items,
                                 .process = stream->begin.process};
    return hl_capture_begin(stream->capture, &stream->origin, err);
}

static hl_file_id identify(const char *path, uint64_t inode)
{
    hl_file_id id = {0};
    int fd = *path ? hl_identity_open(path) : -1;
    struct stat status;
    if (fd >= 0 && fstat(fd, &status) == 0 && status.st_ino == inode)
        id = hl_identity_of(fd);
    if (fd >= 0)
        close(fd);
    return id;
}

static hl_status take_module(hl_stream *stream, const char *bytes, size_t size, hl_error *err)
{
    hl_module_message message;
    if (size < sizeof message)
        return corrupted(err);
    memcpy(&message, bytes, sizeof message);
    if (message.start >= message.end)
        return corrupted(err);
    char *path = strndup(bytes + sizeof message, size - sizeof message);
    if (!path)
        return hl_fail_memory(err);
    hl_module module = {path, message.start, message.end, message.offset,
                        identify(path, message.inode)};
    hl_status status = hl_capture_add_module(stream->capture, &module, message.first_pc, err);
    free(path);
    return status;
}

static hl_status take_block(hl_stream *stream, const char *bytes, size_t size, hl_error *err)
{
    uint64_t start;
    if (size < sizeof start)
        return corrupted(err);
    memcpy(&start, bytes, sizeof start);
    const uint8_t *sizes = (const uint8_t *)bytes + sizeof start;
    return hl_code_add_block(&stream->code, start, sizes, size - sizeof start)
               ? HL_OK
               : hl_fail_memory(err);
}

static hl_status take_edge(hl_stream *stream, const char *bytes, size_t size, hl_error *err)
{
    hl_edge edge;
    if (size != sizeof edge)
        return corrupted(err);
    memcpy(&edge, bytes, size);
    return hl_array_push(&stream->code.edges, edge) ? HL_OK : hl_fail_memory(err);
}

/* Returns the instructions since the thread's latest branch, given that it now stands at `pc`. */
static uint32_t stop_at(const hl_stream *stream, thread *state, uint64_t pc)
{
    uint32_t insns = state->insns + hl_code_count_to(&stream->code, state->pc, pc);
    state->insns = 0;
    return insns;
}

static hl_status end_thread(hl_stream *stream, uint32_t number, uint64_t pc, hl_error *err)
{
    thread *state = &stream->threads.items[number];
    state->alive = false;
    return hl_wrapper_filter_end_thread(&stream->filter, number, stop_at(stream, state, pc), err);
}

static hl_status take_thread_message(hl_stream *stream, hl_message_type type,
                                     hl_short_message message, hl_error *err)
{
    if (!message.thread || message.thread > HL_MAX_THREAD)
        return hl_fail(err, "the program made more than %d threads", HL_MAX_THREAD);
    uint32_t number = (uint32_t)message.thread;
    if (!hl_array_extend(&stream->threads, (size_t)number + 1))
        return hl_fail_memory(err);
    thread *state = &stream->threads.items[number];
    if (type == HL_MSG_THREAD_END)
        return end_thread(stream, number, message.pc, err);
    if (type == HL_MSG_RUN) {
        stream->running = number;
        state->pc = message.pc;
        state->alive = true;
        return HL_OK;
    }
    hl_branch branch =
        type == HL_MSG_TRAP
            ? (hl_branch){message.pc, message.value, stop_at(stream, state, message.pc), HL_TRAP}
            : (hl_branch){state->last, message.pc, stop_at(stream, state, state->pc), HL_TRAP_RET};
    state->pc = branch.next;
    return hl_wrapper_filter_add(&stream->filter, number, &branch, 1, err);
}

static hl_status take_sync_message(hl_stream *stream, hl_message_type type,
                                   hl_short_message message, hl_error *err)
{
    hl_process *process = hl_capture_process(stream->capture);
    switch (type) {
    case HL_MSG_LIBRARY:
        stream->filter.library = (hl_library_range){message.pc, message.value};
        process->blind_spots &= ~(uint32_t)HL_BLIND_PROGRAM;
        return HL_OK;
    case HL_MSG_BLIND_SPOT:
        process->blind_spots |= (uint32_t)message.value;
        return HL_OK;
    case HL_MSG_FUTEX:
        if (stream->filter.library.size) /* or else nothing is seen in any case */
            process->blind_spots |= HL_BLIND_FUTEX;
        return HL_OK;
    case HL_MSG_RANK:
        process->rank = (uint32_t)message.pc;
        process->ranks = (uint32_t)message.value;
        return HL_OK;
    default:
        return corrupted(err);
    }
}

static hl_status take_short_message(hl_stream *stream, hl_message_type type, const char *bytes,
                                    size_t size, hl_error *err)
{
    hl_short_message message;
    if (size != sizeof message)
        return corrupted(err);
    memcpy(&message, bytes, size);
    switch (type) {
    case HL_MSG_RUN:
    case HL_MSG_THREAD_END:
    case HL_MSG_TRAP:
    case HL_MSG_TRAP_RET:
        return take_thread_message(stream, type, message, err);
    case HL_MSG_MARK:
        return hl_capture_mark(stream->capture, message.value != 0, err);
    case HL_MSG_EXEC:
        stream->ending = (hl_ending){.kind = message.value ? HL_ENDED_EXEC : HL_ENDED_VANISHED};
        return HL_OK;
    case HL_MSG_LOST_CHILD:
        hl_capture_note_lost_child(stream->capture);
        return HL_OK;
    case HL_MSG_EXIT:
        stream->ending = (hl_ending){HL_ENDED_EXIT, (uint32_t)message.value};
        return HL_OK;
    case HL_MSG_KILLED:
        stream->ending = (hl_ending){HL_ENDED_SIGNAL, (uint32_t)message.value};
        return HL_OK;
    default:
        return take_sync_message(stream, type, message, err);
    }
}

static hl_status take_event(hl_stream *stream, const char *bytes, size_t size, hl_error *err)
{
    hl_event_message message;
    size_t head = offsetof(hl_event_message, frames);
    if (size < head)
        return corrupted(err);
    memcpy(&message, bytes, head);
    size_t frames = message.depth * sizeof(uint64_t), text = size - head - frames;
    if (message.depth > HL_MAX_STACK || frames > size - head || text > HL_MAX_EVENT_TEXT)
        return corrupted(err);
    memcpy(message.frames, bytes + head, frames);
    *(char *)mempcpy(message.text, bytes + head + frames, text) = '\0';
    const hl_event event = {
        .thread = message.thread,
        .kind = (uint8_t)message.kind,
        .type = (uint8_t)message.type,
        .flags = (uint16_t)message.flags,
        .object = message.object,
        .value = message.value,
        .extra = message.extra,
        .message = message.message,
        .stack = {.frames = message.frames, .depth = message.depth},
        .text = text ? message.text : NULL,
    };
    return hl_capture_add_event(stream->capture, &event, err);
}

static hl_status take_message(hl_stream *stream, const uint32_t **at, const uint32_t *end,
                              hl_error *err)
{
    uint32_t head = *(*at)++;
    hl_message_type type = (hl_message_type)((head & ~HL_MESSAGE_BIT) >> HL_MESSAGE_TYPE_SHIFT);
    size_t size = head & ((1U << HL_MESSAGE_TYPE_SHIFT) - 1);
    size_t words = (size + 3) / 4;
    const char *bytes = (const char *)*at;
    if (words > (size_t)(end - *at) || (type > HL_MSG_BEGIN && !stream->origin.command))
        return corrupted(err);
    *at += words;
    switch (type) {
    case HL_MSG_ARGUMENT:
        return take_argument(stream, bytes, size, err);
    case HL_MSG_BEGIN:
        return take_begin(stream, bytes, size, err);
    case HL_MSG_MODULE:
        return take_module(stream, bytes, size, err);
    case HL_MSG_BLOCK:
        return take_block(stream, bytes, size, err);
    case HL_MSG_EDGE:
        return take_edge(stream, bytes, size, err);
    case HL_MSG_EVENT:
        return take_event(stream, bytes, size, err);
    default:
        return take_short_message(stream, type, bytes, size, err);
    }
}

hl_status hl_stream_take(hl_stream *stream, const uint32_t *words, size_t count, hl_error *err)
{
    if (count > HL_BUFFER_WORDS)
        return corrupted(err);
    for (const uint32_t *end = words + count; words < end;)
        HL_TRY(*words & HL_MESSAGE_BIT ? take_message(stream, &words, end, err)
                                       : take_runs(stream, &words, end, err));
    return HL_OK;
}

hl_status hl_stream_take_unsent(hl_stream *stream, const hl_thread_buffer *buffer, hl_error *err)
{
    if (!buffer->thread || buffer->sent >= buffer->length)
        return HL_OK;
    if (buffer->length > HL_THREAD_WORDS || !stream->origin.command)
        return corrupted(err);
    HL_TRY(take_thread_message(stream, HL_MSG_RUN, (hl_short_message){buffer->thread, 0, 0}, err));
    return hl_stream_take(stream, buffer->words + buffer->sent, buffer->length - buffer->sent, err);
}

const hl_begin_message *hl_stream_process(const hl_stream *stream)
{
    return &stream->begin;
}

const hl_capture *hl_stream_capture(const hl_stream *stream)
{
    return stream->capture;
}

bool hl_stream_has_run(const hl_stream *stream)
{
    return stream->threads.count;
}

hl_ending hl_stream_ending(const hl_stream *stream)
{
    return stream->ending;
}

/* A program that catches the signal and goes on to exit well was only probing the processor. */
hl_status hl_stream_check_instructions(const hl_stream *stream, hl_error *err)
{
    const hl_edge *edge = &stream->unrunnable;
    bool unharmed = stream->ending.kind == HL_ENDED_EXEC ||
                    (stream->ending.kind == HL_ENDED_EXIT && !stream->ending.detail);
    if (!edge->kind || unharmed)
        return HL_OK;
    if (edge->kind == HL_EDGE_AVX512)
        return hl_fail(err,
                       "%s uses AVX-512 (at 0x%" PRIx64 "), which Valgrind cannot run; rebuild it "
                       "with -mno-avx512f, or with -march=x86-64-v3 in place of -march=native",
                       stream->command.items[0], edge->pc);
    bool is_arm = strcmp(stream->begin.architecture, "aarch64") == 0;
    return hl_fail(err,
                   "%s has an instruction at 0x%" PRIx64 " that Valgrind cannot run; if it was "
                   "built with -march=native, rebuild it with -march=%s",
                   stream->command.items[0], edge->pc, is_arm ? "armv8-a" : "x86-64-v3");
}

hl_status hl_stream_check_sanitizers(const hl_stream *stream, hl_error *err)
{
    bool failed = stream->begin.recorder == HL_BY_VALGRIND &&
                  stream->ending.kind != HL_ENDED_EXEC &&
                  (stream->ending.kind != HL_ENDED_EXIT || stream->ending.detail);
    const char *path;
    for (size_t i = 0; failed && (path = hl_capture_module_path(stream->capture, i)); i++)
        HL_TRY(hl_sanitizers_refuse(path, stream->command.items[0], err));
    return HL_OK;
}

hl_status hl_stream_finish(hl_stream *stream, hl_ending ending, hl_error *err)
{
    for (uint32_t number = 1; number < stream->threads.count; number++)
        if (stream->threads.items[number].alive)
            HL_TRY(end_thread(stream, number, stream->threads.items[number].pc, err));
    return hl_capture_finish(stream->capture, ending, err);
}

void hl_stream_free(hl_stream *stream)
{
    if (!stream)
        return;
    hl_wrapper_filter_free(&stream->filter);
    hl_capture_free(stream->capture);
    hl_run_finder_free(stream->finder);
    hl_code_free(&stream->code);
    for (size_t i = 0; i < stream->command.count; i++)
        free(stream->command.items[i]);
    free(stream->command.items);
    free(stream->threads.items);
    free(stream);
}
