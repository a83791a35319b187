/* Events go out a chunk at a time, between the chunks of branches. */
#include "traces/recorder/journal.h"

#include <limits.h>
#include <unistd.h>

static hl_status flush(hl_journal *journal, hl_writer *writer, hl_error *err)
{
    const hl_bytes *parts;
    size_t count = journal->encoder ? hl_event_encoder_take(journal->encoder, &parts) : 0;
    return count ? hl_writer_add_chunk(writer, HL_CHUNK_EVENTS, parts, count, err) : HL_OK;
}

hl_status hl_journal_add(hl_journal *journal, hl_writer *writer, hl_event event, hl_error *err)
{
    if (!journal->encoder)
        HL_TRY(hl_event_encoder_create(&journal->encoder, HL_CLOCK_INSTRUCTIONS, err));
    hl_position now = hl_writer_length(writer);
    event.time = now.insns;
    event.position = now.branches;
    HL_TRY(hl_event_encoder_add(journal->encoder, &event, err));
    return hl_event_encoder_is_full(journal->encoder) ? flush(journal, writer, err) : HL_OK;
}

hl_status hl_journal_finish(hl_journal *journal, hl_writer *writer, hl_error *err)
{
    HL_TRY(flush(journal, writer, err));
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    hl_process process = journal->process;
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

void hl_journal_clear(hl_journal *journal)
{
    hl_event_encoder_free(journal->encoder);
    journal->encoder = NULL;
}
