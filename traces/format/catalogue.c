/* Reads all META chunks at once, and notes where the BRAN chunks lie. */
#include "traces/format/catalogue.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Keeps sums and JSON's signed integers safe. */
#define MAX_LENGTH ((uint64_t)1 << 62)

/* Says where the damage is, and how to read what lies before it. */
static hl_status locate(uint64_t offset, hl_position intact, hl_error *err)
{
    hl_error cause = *err;
    if (!intact.insns)
        return hl_fail(err, "byte %" PRIu64 ": %s", offset, cause.message);
    return hl_fail(err, "byte %" PRIu64 ": %s (--count %" PRIu64 " reads what lies before it)",
                   offset, cause.message, intact.insns);
}

static hl_status list_segment(hl_catalogue *catalogue, const hl_chunk *chunk, hl_error *err)
{
    if (!chunk->length.branches || chunk->length.insns > MAX_LENGTH - catalogue->length.insns)
        return hl_fail(err, "a chunk of impossible length");
    if (!hl_array_push(&catalogue->segments, (hl_catalogue_entry){catalogue->length, *chunk}))
        return hl_fail_memory(err);
    catalogue->length = hl_position_sum(catalogue->length, chunk->length);
    return HL_OK;
}

static hl_status list_chunk(hl_catalogue *catalogue, const hl_chunk *chunk, hl_error *err)
{
    if (strcmp(chunk->type, HL_CHUNK_BRANCHES) == 0)
        return list_segment(catalogue, chunk, err);
    if (strcmp(chunk->type, HL_CHUNK_META) == 0) {
        hl_cursor records;
        HL_TRY(hl_chunk_read(&catalogue->source, chunk, &records, err));
        return hl_meta_read(&catalogue->meta, records, err);
    }
    if (chunk->type[0] >= 'a' && chunk->type[0] <= 'z')
        return HL_OK;
    return hl_fail(err, "a chunk that only a later hotloop can read");
}

/* HL_END if the file stops before its ending. `offset` is left where the trouble is. */
static hl_status list_chunks(hl_catalogue *catalogue, uint64_t *offset, hl_error *err)
{
    while (!catalogue->meta.ended) {
        hl_chunk chunk;
        HL_TRY(hl_chunk_read_header(&catalogue->source, *offset, &chunk, err));
        HL_TRY(list_chunk(catalogue, &chunk, err));
        if (!catalogue->meta.origin.command)
            return hl_fail(err, "the first chunk does not say where the trace came from");
        *offset = hl_chunk_end(&chunk);
    }
    return *offset == catalogue->source.size ? HL_OK
                                             : hl_fail(err, "stray bytes after the trace's end");
}

hl_status hl_catalogue_open(hl_catalogue *catalogue, const char *path, hl_error *err)
{
    *catalogue = (hl_catalogue){0};
    HL_TRY(hl_chunk_source_open(&catalogue->source, path, err));
    uint64_t offset = HL_FILE_HEADER_SIZE;
    hl_error *flaw = &catalogue->flaw;
    hl_status status = list_chunks(catalogue, &offset, flaw);
    catalogue->damaged = status == HL_FAILED;
    if (catalogue->damaged)
        locate(offset, catalogue->length, flaw);
    else if (status == HL_END)
        hl_error_set(flaw, "byte %" PRIu64 ": the file is cut short", catalogue->source.size);
    else if (!catalogue->meta.complete)
        hl_ending_describe(catalogue->meta.ending, flaw->message, sizeof flaw->message);
    return offset > HL_FILE_HEADER_SIZE ? HL_OK : hl_fail(err, "%s", flaw->message);
}

static hl_status read_segment(hl_chunk_source *source, const hl_chunk *chunk, hl_segment *segment,
                              hl_error *err)
{
    hl_cursor bytes;
    HL_TRY(hl_chunk_read(source, chunk, &bytes, err));
    HL_TRY(hl_segment_decode(segment, bytes, err));
    hl_position length = {0};
    for (size_t i = 0; i < segment->order.count; i++)
        length = hl_position_after(length, &segment->runs.items[segment->order.items[i]]);
    if (length.branches != chunk->length.branches || length.insns != chunk->length.insns)
        return hl_fail(err, "a chunk does not hold what its header says");
    return HL_OK;
}

hl_status hl_catalogue_read(hl_catalogue *catalogue, size_t number, hl_segment *segment,
                            hl_error *err)
{
    const hl_catalogue_entry *entry = &catalogue->segments.items[number];
    if (read_segment(&catalogue->source, &entry->chunk, segment, err) != HL_OK)
        return locate(entry->chunk.offset, entry->start, err);
    return HL_OK;
}

void hl_catalogue_close(hl_catalogue *catalogue)
{
    hl_chunk_source_close(&catalogue->source);
    hl_meta_free(&catalogue->meta);
    free(catalogue->segments.items);
}
