/*
 * The reader of events.
 *
 * A mutated file would seldom get past its checksums. So unless the input is itself a file, it is a
 * length, that many bytes of a process's records, and then the contents of a chunk of events.
 */
#include <string.h>

#include "tests/fuzz/fuzz.h"
#include "traces/events/encoder.h"
#include "traces/events/reader.h"
#include "traces/format/chunk.h"

static const char *wrap(fuzz_file *file, const uint8_t *data, size_t split, size_t size)
{
    static hl_chunk_sink sink = {.kind = HL_FILE_EVENTS};
    static const char *const types[] = {HL_CHUNK_META, HL_CHUNK_PROCESS, HL_CHUNK_EVENTS};
    hl_bytes parts[HL_LENGTH(types)] = {0};
    hl_meta_put_origin(&parts[0], &(hl_origin){0});
    hl_bytes_put(&parts[1], data, split);
    hl_bytes_put(&parts[2], data + split, size - split);
    char *bytes;
    sink.stream = open_memstream(&bytes, &size);
    sink.offset = 0;
    for (size_t i = 0; i < HL_LENGTH(types); i++) {
        hl_error err;
        require(hl_chunk_write(&sink, types[i], (hl_position){0}, &parts[i], 1, &err) == HL_OK);
        hl_bytes_free(&parts[i]);
    }
    fclose(sink.stream);
    fuzz_fill(file, bytes, size);
    free(bytes);
    return file->path;
}

/* The encoder refuses times that go back and numbers out of range, and reads every frame. */
static void consume(hl_event_reader *reader)
{
    hl_event_encoder *encoder;
    hl_error err;
    require(hl_event_encoder_create(&encoder, HL_CLOCK_INSTRUCTIONS, &err) == HL_OK);
    for (hl_event_batch batch; hl_event_reader_next(reader, &batch, &err) == HL_OK;) {
        for (const hl_event *event = batch.events; event < batch.events + batch.count; event++) {
            require(event->kind < HL_EVENT_KINDS && event->type < HL_OBJECT_TYPES);
            require(!event->text || strlen(event->text) <= HL_MAX_EVENT_TEXT);
            require(hl_event_encoder_add(encoder, event, &err) == HL_OK);
        }
        const hl_bytes *parts;
        hl_event_encoder_take(encoder, &parts);
    }
    hl_event_encoder_free(encoder);

    const hl_process *process = hl_event_reader_process(reader);
    hl_bytes again = {0};
    require(process->host && process->start <= process->end);
    hl_process_put(&again, process);
    hl_bytes_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static fuzz_file file;
    if (!size)
        return 0;
    size_t split = data[0] < size - 1 ? data[0] : size - 1;
    const char *path =
        data[0] == 0x89 ? fuzz_fill(&file, data, size) : wrap(&file, data + 1, split, size - 1);
    hl_event_reader *reader;
    hl_error err;
    if (hl_event_reader_open(&reader, path, &err) == HL_OK)
        consume(reader);
    hl_event_reader_close(reader);
    return 0;
}
