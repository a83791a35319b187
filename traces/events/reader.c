/*
 * Opening hops from header to header, reads the small chunks and notes where the events lie. Damage
 * found then is reported only after the events before it have been handed out.
 */
#include "traces/events/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "traces/events/decoder.h"
#include "traces/events/encoder.h"
#include "traces/format/chunk.h"

struct hl_event_reader {
    char *path;
    hl_chunk_source source;
    hl_meta meta;
    hl_process process;
    HL_ARRAY(hl_chunk) chunks; /* of events */
    hl_error flaw;             /* empty if there is none */
    bool damaged;

    hl_event_decoder decoder;
    size_t next;
    uint64_t time, position; /* of the latest event handed out */
};

static hl_status locate(uint64_t offset, hl_error *err)
{
    hl_error_prefix(err, "byte %" PRIu64, offset);
    return HL_FAILED;
}

static hl_status list_chunk(hl_event_reader *reader, const hl_chunk *chunk, hl_error *err)
{
    bool is_meta = strcmp(chunk->type, HL_CHUNK_META) == 0;
    if (is_meta || strcmp(chunk->type, HL_CHUNK_PROCESS) == 0) {
        hl_cursor records;
        HL_TRY(hl_chunk_read(&reader->source, chunk, &records, err));
        return is_meta ? hl_meta_read(&reader->meta, records, err)
                       : hl_process_read(&reader->process, records, err);
    }
    if (strcmp(chunk->type, HL_CHUNK_EVENTS) == 0)
        return hl_array_push(&reader->chunks, *chunk) ? HL_OK : hl_fail_memory(err);
    if ((chunk->type[0] >= 'a' && chunk->type[0] <= 'z') ||
        strcmp(chunk->type, HL_CHUNK_BRANCHES) == 0)
        return HL_OK;
    return hl_fail(err, "a chunk that only a later hotloop can read");
}

/* HL_END if the file stops before its ending. `offset` is left where the trouble is. */
static hl_status list_chunks(hl_event_reader *reader, uint64_t *offset, hl_error *err)
{
    while (!reader->meta.ended) {
        hl_chunk chunk;
        HL_TRY(hl_chunk_read_header(&reader->source, *offset, &chunk, err));
        HL_TRY(list_chunk(reader, &chunk, err));
        if (!reader->meta.origin.command)
            return hl_fail(err, "the first chunk does not say where the file came from");
        *offset = hl_chunk_end(&chunk);
    }
    return *offset == reader->source.size ? HL_OK : hl_fail(err, "stray bytes after the ending");
}

static void describe_flaw(hl_event_reader *reader, hl_status status, uint64_t offset)
{
    hl_error *flaw = &reader->flaw;
    reader->damaged = status == HL_FAILED;
    if (reader->damaged)
        locate(offset, flaw);
    else if (status == HL_END)
        hl_error_set(flaw, "byte %" PRIu64 ": the file is cut short", reader->source.size);
    else if (reader->source.kind == HL_FILE_EVENTS && reader->meta.ending.kind == HL_ENDED_VANISHED)
        hl_error_set(flaw, "the program was killed");
    else if (!reader->meta.complete)
        hl_ending_describe(reader->meta.ending, flaw->message, sizeof flaw->message);
}

static hl_status decode(hl_event_reader *reader, hl_event_decoder *decoder, size_t number,
                        hl_error *err)
{
    hl_cursor contents;
    HL_TRY(hl_chunk_read(&reader->source, &reader->chunks.items[number], &contents, err));
    return hl_event_decode(decoder, contents, err);
}

/* Gives the process what a file that is cut short has not said. */
static bool fill_in_process(hl_event_reader *reader)
{
    hl_process *process = &reader->process;
    if (!process->host) {
        process->host = strdup("");
        if (reader->source.kind == HL_FILE_TRACE)
            process->clock = HL_CLOCK_INSTRUCTIONS;
    }
    if (process->end < process->start)
        process->end = process->start;
    hl_event_decoder last = {0};
    hl_error ignored; /* met again when the chunk's turn comes */
    if (!reader->meta.ended && reader->chunks.count &&
        decode(reader, &last, reader->chunks.count - 1, &ignored) == HL_OK && last.events.count &&
        process->end < last.events.items[last.events.count - 1].time)
        process->end = last.events.items[last.events.count - 1].time;
    hl_event_decoder_free(&last);
    return process->host != NULL;
}

static hl_status survey(hl_event_reader *reader, const char *path, hl_error *err)
{
    HL_TRY(hl_chunk_source_open_either(&reader->source, path, err));
    uint64_t offset = HL_FILE_HEADER_SIZE;
    hl_status status = list_chunks(reader, &offset, &reader->flaw);
    describe_flaw(reader, status, offset);
    bool empty = !reader->process.host && !reader->chunks.count;
    if (empty && status == HL_OK && reader->source.kind == HL_FILE_TRACE)
        return hl_fail(err, "the trace has no thread events; 'hotloop record --sync' records them");
    if (empty)
        return hl_fail(err, "%s",
                       status == HL_OK ? "the file says nothing of its process"
                                       : reader->flaw.message);
    reader->path = strdup(path);
    return reader->path && fill_in_process(reader) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_event_reader_open(hl_event_reader **out, const char *path, hl_error *err)
{
    hl_event_reader *reader = *out = calloc(1, sizeof *reader);
    if (!reader)
        return hl_fail_memory(err);
    hl_status status = survey(reader, path, err);
    if (status != HL_OK) {
        hl_error_prefix(err, "%s", path);
        hl_event_reader_close(reader);
        *out = NULL;
    }
    return status;
}

hl_event_source hl_event_source_of(const char *path)
{
    hl_event_reader *reader = calloc(1, sizeof *reader);
    hl_error ignored;
    if (!reader)
        return HL_EVENTS_NONE;
    bool has_events = survey(reader, path, &ignored) == HL_OK;
    bool in_file = reader->source.kind == HL_FILE_EVENTS;
    hl_event_reader_close(reader);
    return in_file ? HL_EVENTS_IN_FILE : has_events ? HL_EVENTS_IN_TRACE : HL_EVENTS_NONE;
}

static hl_status read_chunk(hl_event_reader *reader, hl_event_batch *batch, hl_error *err)
{
    HL_TRY(decode(reader, &reader->decoder, reader->next, err));
    *batch = (hl_event_batch){reader->decoder.events.items, reader->decoder.events.count};
    if (!batch->count)
        return HL_OK;
    if (batch->events[0].time < reader->time || batch->events[0].position < reader->position)
        return hl_fail(err, "events out of order");
    reader->time = batch->events[batch->count - 1].time;
    reader->position = batch->events[batch->count - 1].position;
    return HL_OK;
}

hl_status hl_event_reader_next(hl_event_reader *reader, hl_event_batch *batch, hl_error *err)
{
    for (*batch = (hl_event_batch){0}; !batch->count; reader->next++) {
        if (reader->next == reader->chunks.count)
            return reader->damaged ? hl_fail(err, "%s: %s", reader->path, reader->flaw.message)
                                   : HL_END;
        if (read_chunk(reader, batch, err) != HL_OK) {
            locate(reader->chunks.items[reader->next].offset, err);
            hl_error_prefix(err, "%s", reader->path);
            return HL_FAILED;
        }
    }
    return HL_OK;
}

void hl_event_reader_rewind(hl_event_reader *reader)
{
    reader->next = 0;
    reader->time = reader->position = 0;
}

const hl_meta *hl_event_reader_meta(const hl_event_reader *reader)
{
    return &reader->meta;
}

const hl_process *hl_event_reader_process(const hl_event_reader *reader)
{
    return &reader->process;
}

const char *hl_event_reader_flaw(const hl_event_reader *reader)
{
    return *reader->flaw.message ? reader->flaw.message : NULL;
}

void hl_event_reader_close(hl_event_reader *reader)
{
    if (!reader)
        return;
    hl_chunk_source_close(&reader->source);
    hl_meta_free(&reader->meta);
    hl_process_free(&reader->process);
    hl_event_decoder_free(&reader->decoder);
    free(reader->chunks.items);
    free(reader->path);
    free(reader);
}
