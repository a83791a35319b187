/*
 * Most words are a branch as it stands in the edge table. The rest add instructions to the running
 * thread's next branch, or are messages. The finder takes nearly all of them, as whole runs. What
 * it leaves is taken here a word at a time, as far as the end of a run.
 */
#include "traces/recorder/stream.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "traces/recorder/finder.h"
#include "traces/recorder/veil.h"
#include "traces/symbols/identity.h"

typedef struct thread {
    uint64_t pc;    /* where its current block starts */
    uint64_t last;  /* its latest instruction, if that was no branch */
    uint32_t insns; /* since its latest branch, up to `pc` */
    bool alive;
    bool between_runs;
} thread;

struct hl_stream {
    hl_capture *capture;
    hl_veil veil; /* branches pass it on their way to the capture */
    hl_code code;
    hl_finder *finder;
    hl_begin_message begin;
    HL_ARRAY(char *) command;
    hl_origin origin;
    HL_ARRAY(thread) threads; /* by number */
    uint32_t running;
    hl_ending ending;
    hl_edge unrunnable; /* the latest edge that led to such an instruction; kind 0 if none */
};

static hl_status garbled(hl_error *err)
{
    return hl_fail(err, "the program wrote over the recorder's memory");
}

hl_status hl_stream_create(hl_stream **out, hl_captures *captures, const hl_stream *parent,
                           hl_error *err)
{
    hl_stream *stream = *out = calloc(1, sizeof *stream);
    if (!stream)
        return hl_fail_memory(err);
    stream->ending.kind = HL_ENDED_VANISHED;
    hl_status status =
        hl_capture_create(&stream->capture, captures, parent ? parent->capture : NULL, err);
    stream->veil = (hl_veil){.capture = stream->capture,
                             .library = parent ? parent->veil.library : (hl_code_range){0}};
    if (status == HL_OK)
        status = hl_finder_create(&stream->finder, err);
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
                return garbled(err);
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
        return garbled(err);
    *at = word;
    stream->threads.items[stream->running] = state;
    return hl_veil_add(&stream->veil, stream->running, batch, count, err);
}

static hl_status take_runs(hl_stream *stream, const uint32_t **at, const uint32_t *end,
                           hl_error *err)
{
    if (!stream->running)
        return garbled(err);
    thread *state = &stream->threads.items[stream->running];
    hl_batch batch = {0};
    if (state->between_runs)
        HL_TRY(hl_finder_take(stream->finder, &stream->code, at, end, &batch, err));
    if (!batch.length)
        return take_edges(stream, at, end, err);
    const hl_run *last = &batch.runs[batch.order[batch.length - 1]];
    state->pc = last->branches[last->count - 1].next;
    batch.thread = stream->running;
    return hl_veil_add_batch(&stream->veil, &batch, err);
}

static hl_status take_argument(hl_stream *stream, const char *text, size_t size, hl_error *err)
{
    if (stream->origin.command)
        return garbled(err);
    char *word = strndup(text, size);
    if (word && hl_array_push(&stream->command, word))
        return HL_OK;
    free(word);
    return hl_fail_memory(err);
}

static hl_status take_begin(hl_stream *stream, const char *bytes, size_t size, hl_error *err)
{
    if (size != sizeof stream->begin || !stream->command.count || stream->origin.command)
        return garbled(err);
    if (!hl_array_push(&stream->command, NULL))
        return hl_fail_memory(err);
    memcpy(&stream->begin, bytes, size - 1); /* the last byte stays 0 */
    stream->origin = (hl_origin){stream->begin.architecture, "valgrind",
                                 (const char *const *)stream->command.items, stream->begin.process};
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
    hl_module_message said;
    if (size < sizeof said)
        return garbled(err);
    memcpy(&said, bytes, sizeof said);
    if (said.start >= said.end)
        return garbled(err);
    char *path = strndup(bytes + sizeof said, size - sizeof said);
    if (!path)
        return hl_fail_memory(err);
    hl_module module = {path, said.start, said.end, said.offset, identify(path, said.inode)};
    hl_status status = hl_capture_add_module(stream->capture, &module, said.first_pc, err);
    free(path);
    return status;
}

static hl_status take_block(hl_stream *stream, const char *bytes, size_t size, hl_error *err)
{
    uint64_t start;
    if (size < sizeof start)
        return garbled(err);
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
        return garbled(err);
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
    return hl_veil_end_thread(&stream->veil, number, stop_at(stream, state, pc), err);
}

static hl_status take_thread_news(hl_stream *stream, hl_message_type type, hl_news news,
                                  hl_error *err)
{
    if (!news.thread || news.thread > HL_MAX_THREAD)
        return hl_fail(err, "the program made more than %d threads", HL_MAX_THREAD);
    uint32_t number = (uint32_t)news.thread;
    if (!hl_array_extend(&stream->threads, (size_t)number + 1))
        return hl_fail_memory(err);
    thread *state = &stream->threads.items[number];
    if (type == HL_SAY_THREAD_END)
        return end_thread(stream, number, news.pc, err);
    if (type == HL_SAY_RUN) {
        stream->running = number;
        state->pc = news.pc;
        state->alive = true;
        return HL_OK;
    }
    hl_branch branch =
        type == HL_SAY_TRAP
            ? (hl_branch){news.pc, news.value, stop_at(stream, state, news.pc), HL_TRAP}
            : (hl_branch){state->last, news.pc, stop_at(stream, state, state->pc), HL_TRAP_RET};
    state->pc = branch.next;
    return hl_veil_add(&stream->veil, number, &branch, 1, err);
}

static hl_status take_sync_news(hl_stream *stream, hl_message_type type, hl_news news,
                                hl_error *err)
{
    hl_process *process = hl_capture_process(stream->capture);
    switch (type) {
    case HL_SAY_LIBRARY:
        stream->veil.library = (hl_code_range){news.pc, news.value};
        process->blind_spots &= ~(uint32_t)HL_BLIND_PROGRAM;
        return HL_OK;
    case HL_SAY_BLIND_SPOT:
        process->blind_spots |= (uint32_t)news.value;
        return HL_OK;
    case HL_SAY_FUTEX:
        if (stream->veil.library.size) /* or else nothing is seen in any case */
            process->blind_spots |= HL_BLIND_FUTEX;
        return HL_OK;
    case HL_SAY_RANK:
        process->rank = (uint32_t)news.pc;
        process->ranks = (uint32_t)news.value;
        return HL_OK;
    default:
        return garbled(err);
    }
}

static hl_status take_news(hl_stream *stream, hl_message_type type, const char *bytes, size_t size,
                           hl_error *err)
{
    hl_news news;
    if (size != sizeof news)
        return garbled(err);
    memcpy(&news, bytes, size);
    switch (type) {
    case HL_SAY_RUN:
    case HL_SAY_THREAD_END:
    case HL_SAY_TRAP:
    case HL_SAY_TRAP_RET:
        return take_thread_news(stream, type, news, err);
    case HL_SAY_MARK:
        return hl_capture_mark(stream->capture, news.value != 0, err);
    case HL_SAY_EXEC:
        stream->ending = (hl_ending){.kind = news.value ? HL_ENDED_EXEC : HL_ENDED_VANISHED};
        return HL_OK;
    case HL_SAY_EXIT:
        stream->ending = (hl_ending){HL_ENDED_EXIT, (uint32_t)news.value};
        return HL_OK;
    case HL_SAY_KILLED:
        stream->ending = (hl_ending){HL_ENDED_SIGNAL, (uint32_t)news.value};
        return HL_OK;
    default:
        return take_sync_news(stream, type, news, err);
    }
}

static hl_status take_event(hl_stream *stream, const char *bytes, size_t size, hl_error *err)
{
    hl_event_message said;
    size_t head = offsetof(hl_event_message, frames);
    if (size < head)
        return garbled(err);
    memcpy(&said, bytes, head);
    size_t frames = said.depth * sizeof(uint64_t), text = size - head - frames;
    if (said.depth > HL_MAX_STACK || frames > size - head || text > HL_MAX_EVENT_TEXT)
        return garbled(err);
    memcpy(said.frames, bytes + head, frames);
    *(char *)mempcpy(said.text, bytes + head + frames, text) = '\0';
    const hl_event event = {
        .thread = said.thread,
        .kind = (uint8_t)said.kind,
        .type = (uint8_t)said.type,
        .flags = (uint16_t)said.flags,
        .object = said.object,
        .value = said.value,
        .extra = said.extra,
        .message = said.message,
        .stack = {.frames = said.frames, .depth = said.depth},
        .text = text ? said.text : NULL,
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
    if (words > (size_t)(end - *at) || (type > HL_SAY_BEGIN && !stream->origin.command))
        return garbled(err);
    *at += words;
    switch (type) {
    case HL_SAY_ARGUMENT:
        return take_argument(stream, bytes, size, err);
    case HL_SAY_BEGIN:
        return take_begin(stream, bytes, size, err);
    case HL_SAY_MODULE:
        return take_module(stream, bytes, size, err);
    case HL_SAY_BLOCK:
        return take_block(stream, bytes, size, err);
    case HL_SAY_EDGE:
        return take_edge(stream, bytes, size, err);
    case HL_SAY_EVENT:
        return take_event(stream, bytes, size, err);
    default:
        return take_news(stream, type, bytes, size, err);
    }
}

hl_status hl_stream_take(hl_stream *stream, const uint32_t *words, size_t count, hl_error *err)
{
    if (count > HL_BUFFER_WORDS)
        return garbled(err);
    for (const uint32_t *end = words + count; words < end;)
        HL_TRY(*words & HL_MESSAGE_BIT ? take_message(stream, &words, end, err)
                                       : take_runs(stream, &words, end, err));
    return HL_OK;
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
    return hl_fail(err,
                   "%s has an instruction at 0x%" PRIx64 " that Valgrind cannot run; if it was "
                   "built with -march=native, rebuild it with -march=x86-64-v3",
                   stream->command.items[0], edge->pc);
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
    hl_veil_free(&stream->veil);
    hl_capture_free(stream->capture);
    hl_finder_free(stream->finder);
    hl_code_free(&stream->code);
    for (size_t i = 0; i < stream->command.count; i++)
        free(stream->command.items[i]);
    free(stream->command.items);
    free(stream->threads.items);
    free(stream);
}
