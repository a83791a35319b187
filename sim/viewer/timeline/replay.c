/* Chunks are short, so that their executions are still in the cache when they are taken. */
#include "sim/viewer/timeline/replay.h"

#include "traces/format/reader.h"

enum {
    CHUNK_RUNS = 512,
    MARGIN = 1 << 17, /* instructions: far less work than decoding a segment */
};

hl_status hl_replay_add(const hl_replay *replay, const hl_batch *batch, hl_error *err)
{
    hl_batch rest = *batch;
    hl_execution executions[CHUNK_RUNS];
    size_t most = CHUNK_RUNS / hl_paths_per_run(hl_profile_rule(replay->profile));
    uint64_t offset = rest.start.insns - hl_profile_clock(replay->profile);
    for (uint64_t time = rest.start.insns; rest.length;) {
        hl_batch front = hl_batch_take(&rest, most);
        hl_replay_chunk chunk = {&front, replay->profile, .from = time, .executions = executions};
        HL_TRY(hl_profile_add_noting(replay->profile, &front, executions, &chunk.execution_count,
                                     err));
        for (size_t i = 0; offset && i < chunk.execution_count; i++)
            executions[i].ended_at += offset;
        time = chunk.to = offset + hl_profile_clock(replay->profile);
        HL_TRY(replay->take(replay->context, &chunk, err));
    }
    return HL_OK;
}

hl_status hl_replay_range(const hl_replay *replay, const char *trace, uint64_t from, uint64_t to,
                          hl_error *err)
{
    hl_window window = {.skip = from > MARGIN ? from - MARGIN : 0};
    window.count = to + MARGIN - window.skip;
    hl_reader *reader;
    HL_TRY(hl_reader_open(&reader, trace, &window, err));
    hl_batch batch;
    hl_status status;
    while ((status = hl_reader_next(reader, &batch, err)) == HL_OK &&
           (status = hl_replay_add(replay, &batch, err)) == HL_OK)
        continue;
    hl_reader_close(reader);
    return status == HL_END ? HL_OK : status;
}
