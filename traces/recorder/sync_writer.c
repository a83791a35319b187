/* Events go out a chunk at a time, between the chunks of branches. */
#include "traces/recorder/sync_writer.h"

#include <limits.h>
#include <unistd.h>

static hl_status flush(hl_sync_writer *sync_writer, hl_writer *writer, hl_error *err)
{
    const hl_bytes *parts;
    size_t count = sync_writer->encoder ? hl_event_encoder_take(sync_writer->encoder, &parts) : 0;
    return count ? hl_writer_add_chunk(writer, HL_CHUNK_EVENTS, parts, count, err) : HL_OK;
}

hl_status hl_sync_writer_add(hl_sync_writer *sync_writer, hl_writer *writer, hl_event event,
                             hl_error *err)
{
    if (!sync_writer->encoder)
        HL_TRY(hl_event_encoder_create(&sync_writer->encoder, HL_CLOCK_INSTRUCTIONS, err));
    hl_position now = hl_writer_length(writer);
    event.time = now.insns;
    event.position = now.branches;
    HL_TRY(hl_event_encoder_add(sync_writer->encoder, &event, err));
    return hl_event_encoder_is_full(sync_writer->encoder) ? flush(sync_writer, writer, err) : HL_OK;
}

hl_status hl_sync_writer_finish(hl_sync_writer *sync_writer, hl_writer *writer, hl_error *err)
{
    HL_TRY(flush(sync_writer, writer, err));
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    hl_process process = sync_writer->process;
    process.clock = HL_CLOCK_INSTRUCTIONS;
    process.end = hl_writer_length(writer).insns;
    process.host = host;
    process.processors = 1;

    hl_bytes records = {0};
    hl_process_put(&records, &process);
    hl_status status = hl_writer_add_chunk(writer, HL_CHUNK_PROCESS, &records, 1, err);
    hl_bytes_free(&records);
    return status;
}

void hl_sync_writer_clear(hl_sync_writer *sync_writer)
{
    hl_event_encoder_free(sync_writer->encoder);
    sync_writer->encoder = NULL;
}
