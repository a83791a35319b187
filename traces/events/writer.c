/* Modules go out before the events that follow them, so a file cut anywhere can name its sites. */
#include "traces/events/writer.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/output.h"
#include "traces/events/encoder.h"
#include "traces/format/chunk.h"

struct hl_event_writer {
    char *path;
    hl_output output; /* closed once the file has its name; the sink then has its own stream */
    hl_chunk_sink sink;
    hl_event_encoder *encoder;
    hl_bytes records; /* for the next META chunk */
    hl_bytes process; /* as last written */
};

static hl_status put_chunk(hl_event_writer *writer, const char *type, const hl_bytes *parts,
                           size_t count, hl_error *err)
{
    if (hl_chunk_write(&writer->sink, type, (hl_position){0}, parts, count, err) == HL_OK)
        return HL_OK;
    hl_error_prefix(err, "%s", writer->path);
    return HL_FAILED;
}

static hl_status put_records(hl_event_writer *writer, hl_error *err)
{
    if (writer->records.data.count || writer->records.failed)
        HL_TRY(put_chunk(writer, HL_CHUNK_META, &writer->records, 1, err));
    writer->records.data.count = 0;
    return HL_OK;
}

static hl_status put_events(hl_event_writer *writer, hl_error *err)
{
    HL_TRY(put_records(writer, err));
    const hl_bytes *parts;
    size_t count = hl_event_encoder_take(writer->encoder, &parts);
    return count ? put_chunk(writer, HL_CHUNK_EVENTS, parts, count, err) : HL_OK;
}

static hl_status put_process(hl_event_writer *writer, const hl_process *process, hl_error *err)
{
    hl_bytes before = writer->process;
    hl_bytes *now = &writer->process;
    *now = (hl_bytes){0};
    hl_process_put(now, process);
    bool same = !now->failed && now->data.count == before.data.count &&
                memcmp(now->data.items, before.data.items, before.data.count) == 0;
    hl_bytes_free(&before);
    return same ? HL_OK : put_chunk(writer, HL_CHUNK_PROCESS, now, 1, err);
}

static hl_status start(hl_event_writer *writer, const hl_origin *origin, const hl_process *process,
                       hl_error *err)
{
    HL_TRY(hl_event_encoder_create(&writer->encoder, process->clock, err));
    HL_TRY(hl_output_open_as(&writer->output, writer->path, HL_INPUT_EVENTS, err));
    writer->sink = (hl_chunk_sink){.stream = writer->output.stream, .kind = HL_FILE_EVENTS};
    hl_meta_put_origin(&writer->records, origin);
    HL_TRY(put_records(writer, err));
    return put_process(writer, process, err);
}

hl_status hl_event_writer_create(hl_event_writer **out, const char *path, const hl_origin *origin,
                                 const hl_process *process, hl_error *err)
{
    hl_event_writer *writer = *out = calloc(1, sizeof *writer);
    if (!writer)
        return hl_fail_memory(err);
    writer->path = strdup(path);
    hl_status status = writer->path ? start(writer, origin, process, err) : hl_fail_memory(err);
    if (status != HL_OK) {
        hl_event_writer_free(writer);
        *out = NULL;
    }
    return status;
}

hl_status hl_event_writer_add(hl_event_writer *writer, const hl_event *event, hl_error *err)
{
    HL_TRY(hl_event_encoder_add(writer->encoder, event, err));
    return hl_event_encoder_is_full(writer->encoder) ? put_events(writer, err) : HL_OK;
}

hl_status hl_event_writer_add_module(hl_event_writer *writer, const hl_module *module,
                                     uint64_t time, hl_error *err)
{
    hl_meta_put_module(&writer->records, module, time);
    return writer->records.failed ? hl_fail_memory(err) : HL_OK;
}

static hl_status take_name(hl_event_writer *writer, hl_error *err)
{
    int fd = fcntl(fileno(writer->output.stream), F_DUPFD_CLOEXEC, 0);
    FILE *stream = fd >= 0 ? fdopen(fd, "w") : NULL;
    if (!stream) {
        hl_error_set_errno(err, "cannot write %s", writer->path);
        if (fd >= 0)
            close(fd);
        return HL_FAILED;
    }
    writer->sink.stream = stream;
    return hl_output_commit(&writer->output, err);
}

hl_status hl_event_writer_keep(hl_event_writer *writer, const hl_process *process, hl_error *err)
{
    HL_TRY(put_events(writer, err));
    HL_TRY(put_process(writer, process, err));
    return writer->output.stream ? take_name(writer, err) : HL_OK;
}

hl_status hl_event_writer_end(hl_event_writer *writer, const hl_member_list *member_list,
                              hl_ending ending, hl_error *err)
{
    if (member_list)
        hl_meta_put_member_list(&writer->records, member_list);
    hl_meta_put_ending(&writer->records, ending);
    HL_TRY(put_records(writer, err));
    FILE *stream = writer->sink.stream;
    writer->sink.stream = NULL;
    return fclose(stream) == 0 ? HL_OK : hl_fail_errno(err, "cannot write %s", writer->path);
}

hl_status hl_event_writer_finish(hl_event_writer *writer, const hl_process *process,
                                 hl_ending ending, hl_error *err)
{
    HL_TRY(hl_event_writer_keep(writer, process, err));
    return hl_event_writer_end(writer, NULL, ending, err);
}

void hl_event_writer_free(hl_event_writer *writer)
{
    if (!writer)
        return;
    if (writer->sink.stream && !writer->output.stream)
        fclose(writer->sink.stream);
    hl_output_discard(&writer->output);
    hl_chunk_sink_free(&writer->sink);
    hl_event_encoder_free(writer->encoder);
    hl_bytes_free(&writer->records);
    hl_bytes_free(&writer->process);
    free(writer->path);
    free(writer);
}
