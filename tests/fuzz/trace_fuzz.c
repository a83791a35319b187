/*
 * The trace reader, and the profile, the loops and the model on whatever it lets through.
 *
 * A mutated file would seldom get past its checksums. So unless the input is itself a trace, it is
 * a window (3 bytes), a length, that many bytes of META records, and then a BRAN chunk's contents.
 */
#include "models/config/preset.h"
#include "models/detector/detector.h"
#include "models/loops/loops.h"
#include "models/profile/profile.h"
#include "tests/fuzz/fuzz.h"
#include "traces/format/chunk.h"
#include "traces/format/reader.h"
#include "traces/format/segment.h"

static void put_chunk(hl_chunk_sink *sink, const char *type, hl_position length, hl_cursor contents)
{
    hl_bytes bytes = {0};
    hl_error err;
    hl_bytes_put(&bytes, contents.at, hl_cursor_left(&contents));
    require(hl_chunk_write(sink, type, length, &bytes, 1, &err) == HL_OK);
    hl_bytes_free(&bytes);
}

static hl_position length_of(hl_cursor branches)
{
    hl_segment segment = {0};
    hl_position length = {0};
    hl_error err;
    if (hl_segment_decode(&segment, branches, &err) == HL_OK)
        for (size_t i = 0; i < segment.order.count; i++)
            length = hl_position_after(length, &segment.runs.items[segment.order.items[i]]);
    hl_segment_free(&segment);
    return length;
}

static const char *wrap(fuzz_file *file, hl_cursor records, hl_cursor branches)
{
    static hl_chunk_sink sink;
    char *bytes;
    size_t size;
    sink.stream = open_memstream(&bytes, &size);
    sink.offset = 0;
    put_chunk(&sink, HL_CHUNK_META, (hl_position){0}, records);
    put_chunk(&sink, HL_CHUNK_BRANCHES, length_of(branches), branches);
    put_chunk(&sink, HL_CHUNK_BRANCHES, length_of(branches), branches);
    fclose(sink.stream);
    fuzz_fill(file, bytes, size);
    free(bytes);
    return file->path;
}

static void consume(hl_reader *reader, const hl_window *window)
{
    hl_config config;
    hl_profile *profile;
    hl_detector *model;
    hl_error err;
    require(hl_config_preset(&config, "tiny", &err) == HL_OK);
    require(hl_profile_create(&profile, &err) == HL_OK);
    require(hl_detector_create(&model, &config, &err) == HL_OK);
    uint64_t branches = 0;
    for (hl_batch batch; hl_reader_next(reader, &batch, &err) == HL_OK;) {
        for (size_t i = 0; i < batch.length; i++)
            branches += batch.runs[batch.order[i]].count;
        require(hl_profile_add(profile, &batch, &err) == HL_OK);
        require(hl_detector_add(model, &batch, &err) == HL_OK);
    }
    require(branches <= hl_reader_length(reader).branches);
    require(!window->by_branch || !window->count || branches <= window->count);
    hl_detector_free(model);
    hl_profile_free(profile);
}

static void find_loops(hl_reader *reader)
{
    hl_loops *loops;
    hl_error err;
    require(hl_loops_create(&loops, NULL, HL_LOOP_FIGURES, &err) == HL_OK);
    while (hl_loops_wants_pass(loops)) {
        hl_reader_rewind(reader);
        for (hl_batch batch; hl_reader_next(reader, &batch, &err) == HL_OK;)
            require(hl_loops_add(loops, &batch, &err) == HL_OK);
        require(hl_loops_end_pass(loops, &err) == HL_OK);
    }
    size_t count;
    const hl_loop *list = hl_loops_list(loops, &count);
    hl_iteration iteration = {0};
    for (size_t i = 0; i < count; i++) {
        require(hl_loops_iteration(loops, &list[i], list[i].iterations.own.commonest[0], &iteration,
                                   &err) == HL_OK);
        require(iteration.count <= list[i].trips.total);
    }
    free(iteration.steps.items);
    hl_loops_free(loops);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static fuzz_file file;
    if (size < 4)
        return 0;
    hl_window window = {0};
    const char *path;
    if (data[0] == 0x89) {
        path = fuzz_fill(&file, data, size);
    } else {
        window = (hl_window){
            .by_branch = data[0] & 1, .thread = data[0] >> 6, .skip = data[1], .count = data[2]};
        const uint8_t *split = data + 4 + (data[3] < size - 4 ? data[3] : size - 4);
        path = wrap(&file, (hl_cursor){data + 4, split}, (hl_cursor){split, data + size});
    }
    hl_reader *reader;
    hl_error err;
    if (hl_reader_open(&reader, path, &window, &err) == HL_OK) {
        consume(reader, &window);
        find_loops(reader);
    }
    hl_reader_close(reader);
    return 0;
}
