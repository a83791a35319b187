/*
 * A chunk's header has a checksum of its own, so that a reader can hop from header to header and
 * trust what it finds. That checksum is seeded with the header's offset, so that a chunk that was
 * moved, or that follows a lost one, does not pass.
 */
#include "traces/format/chunk.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    TRACE_LEVEL = 3,  /* of zstd */
    EVENTS_LEVEL = 1, /* thrice as quick, for a program that runs meanwhile */
    AT_KIND = 3,      /* in the file header */
    EVENTS_LETTER = 'E',
    /* Where the fields of a chunk's header lie. */
    AT_STORED_SIZE = 4,
    AT_PLAIN_SIZE = 8,
    AT_BRANCHES = 12,
    AT_INSNS = 16,
    AT_CHECKSUM = 24,
    AT_HEADER_CHECKSUM = 32,
};

static const uint8_t magic[8] = {0x89, 'H', 'L', 'T', '\r', '\n', 0x1a, '\n'};

static void store(uint8_t *bytes, size_t size, uint64_t value)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static uint64_t load(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

static uint32_t header_checksum(const uint8_t *header, uint64_t offset)
{
    return (uint32_t)XXH64(header, AT_HEADER_CHECKSUM, offset);
}

static hl_status put(hl_chunk_sink *sink, const void *data, size_t size, hl_error *err)
{
    if (fwrite(data, 1, size, sink->stream) != size || fflush(sink->stream) != 0)
        return hl_fail_errno(err, "cannot write");
    sink->offset += size;
    return HL_OK;
}

static hl_status put_file_header(hl_chunk_sink *sink, hl_error *err)
{
    uint8_t header[HL_FILE_HEADER_SIZE];
    memcpy(header, magic, sizeof magic);
    if (sink->kind == HL_FILE_EVENTS)
        header[AT_KIND] = EVENTS_LETTER;
    store(header + sizeof magic, 4, HL_FORMAT_VERSION);
    return put(sink, header, sizeof header, err);
}

static hl_status compress_part(hl_chunk_sink *sink, const hl_bytes *part, hl_error *err)
{
    size_t room = ZSTD_compressBound(part->data.count);
    if (!sink->zstd)
        sink->zstd = ZSTD_createCCtx();
    if (part->failed || !sink->zstd || !hl_array_reserve(&sink->stored.data, room))
        return hl_fail_memory(err);
    int level = sink->kind == HL_FILE_EVENTS ? EVENTS_LEVEL : TRACE_LEVEL;
    size_t size = ZSTD_compressCCtx(sink->zstd, sink->stored.data.items + sink->stored.data.count,
                                    room, part->data.items, part->data.count, level);
    if (ZSTD_isError(size))
        return hl_fail(err, "cannot compress: %s", ZSTD_getErrorName(size));
    sink->stored.data.count += size;
    return HL_OK;
}

hl_status hl_chunk_write(hl_chunk_sink *sink, const char *type, hl_position length,
                         const hl_bytes *parts, size_t part_count, hl_error *err)
{
    if (!sink->offset)
        HL_TRY(put_file_header(sink, err));
    size_t plain_size = 0;
    sink->stored.data.count = 0;
    for (size_t i = 0; i < part_count; i++) {
        HL_TRY(compress_part(sink, &parts[i], err));
        plain_size += parts[i].data.count;
    }
    size_t stored_size = sink->stored.data.count;
    if (plain_size > HL_MAX_CHUNK_SIZE || stored_size > HL_MAX_CHUNK_SIZE)
        return hl_fail(err, "a chunk would exceed %d bytes", HL_MAX_CHUNK_SIZE);

    uint8_t header[HL_CHUNK_HEADER_SIZE];
    memcpy(header, type, 4);
    store(header + AT_STORED_SIZE, 4, stored_size);
    store(header + AT_PLAIN_SIZE, 4, plain_size);
    store(header + AT_BRANCHES, 4, length.branches);
    store(header + AT_INSNS, 8, length.insns);
    store(header + AT_CHECKSUM, 8, XXH64(sink->stored.data.items, stored_size, 0));
    store(header + AT_HEADER_CHECKSUM, 4, header_checksum(header, sink->offset));
    HL_TRY(put(sink, header, sizeof header, err));
    return put(sink, sink->stored.data.items, stored_size, err);
}

void hl_chunk_sink_free(hl_chunk_sink *sink)
{
    ZSTD_freeCCtx(sink->zstd);
    hl_bytes_free(&sink->stored);
}

static hl_status get(hl_chunk_source *source, uint64_t offset, uint8_t *data, size_t size,
                     hl_error *err)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(source->fd, data + done, size - done, (off_t)(offset + done));
        if (got == 0)
            return hl_fail(err, "the file shrank while it was being read");
        if (got < 0 && errno != EINTR)
            return hl_fail_errno(err, "cannot read");
        done += got > 0 ? (size_t)got : 0;
    }
    return HL_OK;
}

static hl_status check_file_header(hl_chunk_source *source, bool either, hl_error *err)
{
    uint8_t header[HL_FILE_HEADER_SIZE];
    size_t size = source->size < sizeof header ? source->size : sizeof header;
    if (!size)
        return hl_fail(err, "not a hotloop %s: the file is empty", either ? "event file" : "trace");
    HL_TRY(get(source, 0, header, size, err));
    if (size > AT_KIND && memcmp(header, magic, AT_KIND) == 0 && header[AT_KIND] == EVENTS_LETTER) {
        source->kind = HL_FILE_EVENTS;
        header[AT_KIND] = magic[AT_KIND];
    }
    if (source->kind == HL_FILE_EVENTS && !either)
        return hl_fail(err, "byte %d: thread events, not a trace ('hotloop locks' reads them)",
                       AT_KIND);
    for (size_t i = 0; i < size && i < sizeof magic; i++)
        if (header[i] != magic[i])
            return hl_fail(err, "byte %zu: not a hotloop %s", i,
                           either ? "event file ('hotloop threads' writes one)"
                                  : "trace ('hotloop import' converts others)");
    if (size < sizeof header)
        return hl_fail(err, "byte %zu: cut short within the file header", size);
    unsigned version = (unsigned)load(header + sizeof magic, 4);
    if (version != HL_FORMAT_VERSION)
        return hl_fail(err, "byte %zu: format version %u, but this hotloop reads only version %d",
                       sizeof magic, version, HL_FORMAT_VERSION);
    return HL_OK;
}

static hl_status open_source(hl_chunk_source *source, const char *path, bool either, hl_error *err)
{
    /* O_NONBLOCK, or a named pipe would hang here rather than be refused below. */
    *source = (hl_chunk_source){.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    struct stat status;
    if (source->fd < 0 || fstat(source->fd, &status) != 0)
        return hl_fail_errno(err, "cannot open");
    const char *wanted = either ? "an event file" : "a trace";
    if (S_ISDIR(status.st_mode))
        return hl_fail(err, "a folder, not %s", wanted);
    if (!S_ISREG(status.st_mode))
        return hl_fail(err, "%s must be a regular file, not a pipe or a device", wanted);
    source->size = (uint64_t)status.st_size;
    source->zstd = ZSTD_createDCtx();
    return source->zstd ? check_file_header(source, either, err) : hl_fail_memory(err);
}

hl_status hl_chunk_source_open(hl_chunk_source *source, const char *path, hl_error *err)
{
    return open_source(source, path, false, err);
}

hl_status hl_chunk_source_open_either(hl_chunk_source *source, const char *path, hl_error *err)
{
    return open_source(source, path, true, err);
}

hl_status hl_chunk_read_header(hl_chunk_source *source, uint64_t offset, hl_chunk *chunk,
                               hl_error *err)
{
    uint8_t header[HL_CHUNK_HEADER_SIZE];
    if (offset + sizeof header > source->size)
        return HL_END;
    HL_TRY(get(source, offset, header, sizeof header, err));
    if (load(header + AT_HEADER_CHECKSUM, 4) != header_checksum(header, offset))
        return hl_fail(err, "damaged chunk header");
    *chunk = (hl_chunk){
        .offset = offset,
        .stored_size = (uint32_t)load(header + AT_STORED_SIZE, 4),
        .plain_size = (uint32_t)load(header + AT_PLAIN_SIZE, 4),
        .length = {load(header + AT_BRANCHES, 4), load(header + AT_INSNS, 8)},
        .checksum = load(header + AT_CHECKSUM, 8),
    };
    memcpy(chunk->type, header, 4);
    if (chunk->stored_size > HL_MAX_CHUNK_SIZE || chunk->plain_size > HL_MAX_CHUNK_SIZE)
        return hl_fail(err, "chunk larger than %d bytes", HL_MAX_CHUNK_SIZE);
    return hl_chunk_end(chunk) > source->size ? HL_END : HL_OK;
}

hl_status hl_chunk_read(hl_chunk_source *source, const hl_chunk *chunk, hl_cursor *plain,
                        hl_error *err)
{
    if (!hl_array_reserve(&source->stored.data, chunk->stored_size) ||
        !hl_array_reserve(&source->plain.data, chunk->plain_size))
        return hl_fail_memory(err);
    uint8_t *stored = source->stored.data.items;
    uint8_t *bytes = source->plain.data.items;
    HL_TRY(get(source, chunk->offset + HL_CHUNK_HEADER_SIZE, stored, chunk->stored_size, err));
    if (XXH64(stored, chunk->stored_size, 0) != chunk->checksum)
        return hl_fail(err, "damaged chunk: its checksum does not match");
    if (ZSTD_decompressDCtx(source->zstd, bytes, chunk->plain_size, stored, chunk->stored_size) !=
        chunk->plain_size)
        return hl_fail(err, "chunk does not decompress to its stated size");
    *plain = (hl_cursor){bytes, bytes + chunk->plain_size, false};
    return HL_OK;
}

void hl_chunk_source_close(hl_chunk_source *source)
{
    if (source->fd >= 0)
        close(source->fd);
    ZSTD_freeDCtx(source->zstd);
    hl_bytes_free(&source->stored);
    hl_bytes_free(&source->plain);
}
