/*
 * The words that the Valgrind tool sends, through memory that the program can write over. If they
 * make a trace, the reader must take all of it.
 */
#include <string.h>

#include "common/text.h"
#include "tests/fuzz/fuzz.h"
#include "traces/format/reader.h"
#include "traces/recorder/record.h"
#include "traces/recorder/stream.h"

static void read_back(const char *path)
{
    hl_reader *reader;
    hl_batch batch;
    hl_error err;
    hl_status status = hl_reader_open(&reader, path, NULL, &err);
    while (status == HL_OK)
        status = hl_reader_next(reader, &batch, &err);
    require(status == HL_END || !fprintf(stderr, "%s\n", err.message));
    hl_reader_close(reader);
}

static void collect(const char *path, const uint32_t *words, size_t count)
{
    hl_record_request request = {.output = path, .sync = true};
    hl_recording recording = {0};
    hl_capture_context shared = {.request = &request, .recording = &recording};
    hl_stream *stream;
    hl_error err;
    require(hl_run_output_prepare(&shared.output, path, HL_TRACE_SUFFIX, &err) == HL_OK);
    require(hl_stream_create(&stream, &shared, NULL, &err) == HL_OK);
    if (hl_stream_take(stream, words, count, &err) == HL_OK &&
        hl_stream_check_instructions(stream, &err) == HL_OK &&
        hl_stream_finish(stream, hl_stream_ending(stream), &err) == HL_OK &&
        hl_capture_finish_run(&shared, &err) == HL_OK)
        read_back(path);
    hl_stream_free(stream);
    hl_writer_free(shared.first);
    hl_run_output_free(&shared.output);
    hl_recording_free(&recording);
    unlink(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* A module's file gets opened, so its name is kept from leading out of this folder. */
    if (memchr(data, '/', size))
        return 0;
    char folder[] = P_tmpdir "/hotloop-fuzz-XXXXXX";
    require(mkdtemp(folder));
    char *path = hl_text_format("%s/t.hlt", folder);
    collect(path, (const uint32_t *)data, size / sizeof(uint32_t));
    free(path);
    require(rmdir(folder) == 0);
    return 0;
}
