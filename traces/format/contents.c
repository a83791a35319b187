/* Reads all META chunks at once, and notes where the BRAN chunks lie. */
#include "traces/format/contents.h"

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

static hl_status list_segment(hl_contents *contents, const hl_chunk *chunk, hl_error *err)
{
    if (!chunk->length.branches || chunk->length.insns > MAX_LENGTH - contents->length.insns)
        return hl_fail(err, "a chunk of impossible length");
    if (!hl_array_push(&contents->segments, (hl_contents_entry){contents->length, *chunk}))
        return hl_fail_memory(err);
    contents->length = hl_position_sum(contents->length, chunk->length);
    return HL_OK;
}

static hl_status list_chunk(hl_contents *contents, const hl_chunk *chunk, hl_error *err)
{
    if (strcmp(chunk->type, HL_CHUNK_BRANCHES) == 0)
        return list_segment(contents, chunk, err);
    if (strcmp(chunk->type, HL_CHUNK_META) == 0) {
        hl_cursor records;
        HL_TRY(hl_chunk_read(&contents->source, chunk, &records, err));
        return hl_meta_read(&contents->meta, records, err);
    }
    if (chunk->type[0] >= 'a' && chunk->type[0] <= 'z')
        return HL_OK;
    return hl_fail(err, "a chunk that only a later hotloop can read");
}

/* HL_END if the file stops before its ending. `offset` is left where the trouble is. */
static hl_status list_chunks(hl_contents *contents, uint64_t *offset, hl_error *err)
{
    while (!contents->meta.ended) {
        hl_chunk chunk;
        HL_TRY(hl_chunk_read_header(&contents->source, *offset, &chunk, err));
        HL_TRY(list_chunk(contents, &chunk, err));
        if (!contents->meta.origin.command)
            return hl_fail(err, "the first chunk does not say where the trace came from");
        *offset = hl_chunk_end(&chunk);
    }
    return *offset == contents->source.size ? HL_OK
                                            : hl_fail(err, "stray bytes after the trace's end");
}

hl_status hl_contents_open(hl_contents *contents, const char *path, hl_error *err)
{
    *contents = (hl_contents){0};
    HL_TRY(hl_chunk_source_open(&contents->source, path, err));
    uint64_t offset = HL_FILE_HEADER_SIZE;
    hl_error *flaw = &contents->flaw;
    hl_status status = list_chunks(contents, &offset, flaw);
    contents->damaged = status == HL_FAILED;
    if (contents->damaged)
        locate(offset, contents->length, flaw);
    else if (status == HL_END)
        hl_error_set(flaw, "byte %" PRIu64 ": the file is cut short", contents->source.size);
    else if (!contents->meta.complete)
        hl_ending_describe(contents->meta.ending, flaw->message, sizeof flaw->message);
    return offset > HL_FILE_HEADER_SIZE ? HL_OK : hl_fail(err, "%s", flaw->message);
}

static hl_status read_segment(hl_chunk_source *source, const hl_chunk *chunk, hl_segment *segment,
                              hl_error *err)
{
    hl_cursor bytes;
    HL_TRY(hl_chunk_read(source, chunk, &bytes, err));
    HL_TRY(hl_segment_decode(segment, bytes, err));
    hl_position length = segment->length;
    if (length.branches != chunk->length.branches || length.insns != chunk->length.insns)
        return hl_fail(err, "a chunk does not hold what its header says");
    return HL_OK;
}

hl_status hl_contents_read(hl_contents *contents, size_t number, hl_segment *segment, hl_error *err)
{
    const hl_contents_entry *entry = &contents->segments.items[number];
    if (read_segment(&contents->source, &entry->chunk, segment, err) != HL_OK)
        return locate(entry->chunk.offset, entry->start, err);
    return HL_OK;
}

void hl_contents_close(hl_contents *contents)
{
    hl_chunk_source_close(&contents->source);
    hl_meta_free(&contents->meta);
    free(contents->segments.items);
}
