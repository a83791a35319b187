/* The container: a file header, then compressed, checksummed chunks. See docs/trace-format.md. */
#ifndef HL_TRACES_FORMAT_CHUNK_H
#define HL_TRACES_FORMAT_CHUNK_H

#include <stdio.h>
#include <zstd.h>

#include "common/error.h"
#include "traces/format/batch.h"
#include "traces/format/bytes.h"

enum {
    HL_FORMAT_VERSION = 1,
    HL_FILE_HEADER_SIZE = 12,
    HL_CHUNK_HEADER_SIZE = 36,
    HL_MAX_CHUNK_SIZE = 64 << 20, /* bytes, compressed or not */
};

#define HL_CHUNK_META "META"
#define HL_CHUNK_BRANCHES "BRAN"

/* The two kinds of file differ in one letter of the file header. */
typedef enum hl_file_kind {
    HL_FILE_TRACE,
    HL_FILE_EVENTS
} hl_file_kind;

typedef struct hl_chunk {
    char type[5];
    uint64_t offset; /* of its header in the file */
    uint32_t stored_size, plain_size;
    hl_position length; /* the branches in it, and their instructions */
    uint64_t checksum;  /* of the stored bytes */
} hl_chunk;

/* The offset of the next chunk. */
static inline uint64_t hl_chunk_end(const hl_chunk *chunk)
{
    return chunk->offset + HL_CHUNK_HEADER_SIZE + chunk->stored_size;
}

/* A file being written. Set `stream` and `kind`, and zero the rest. Messages leave its name out. */
typedef struct hl_chunk_sink {
    FILE *stream;
    hl_file_kind kind;
    uint64_t offset;
    ZSTD_CCtx *zstd;
    hl_bytes stored;
} hl_chunk_sink;

/* Writes one chunk of the parts, each compressed by itself; the file header precedes the first. */
hl_status hl_chunk_write(hl_chunk_sink *sink, const char *type, hl_position length,
                         const hl_bytes *parts, size_t part_count, hl_error *err);

/* Frees its buffers. The caller closes the stream. */
void hl_chunk_sink_free(hl_chunk_sink *sink);

/* A file being read. Messages leave the file's name and the offset out. */
typedef struct hl_chunk_source {
    int fd;
    hl_file_kind kind;
    uint64_t size;
    ZSTD_DCtx *zstd;
    hl_bytes stored, plain;
} hl_chunk_source;

/* Opens a trace, and checks its file header. Close the source even if this fails. */
hl_status hl_chunk_source_open(hl_chunk_source *source, const char *path, hl_error *err);

/* The same, for an event file or a trace. */
hl_status hl_chunk_source_open_either(hl_chunk_source *source, const char *path, hl_error *err);

/* Reads and checks the header at `offset`. HL_END if the file ends before that chunk does. */
hl_status hl_chunk_read_header(hl_chunk_source *source, uint64_t offset, hl_chunk *chunk,
                               hl_error *err);

/* Checks and decompresses a chunk. `plain` stays valid until the next call. */
hl_status hl_chunk_read(hl_chunk_source *source, const hl_chunk *chunk, hl_cursor *plain,
                        hl_error *err);

/* Closes the file, and frees the buffers. */
void hl_chunk_source_close(hl_chunk_source *source);

#endif
