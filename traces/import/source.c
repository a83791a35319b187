/* zlib's stream holds the unread part of the file's latest block, whether or not it is gzip. */
#include "traces/import/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define GZIP_MARK "\x1f\x8b\x08"

enum {
    BLOCK = 1 << 17,
    GZIP_WINDOW = 16 + MAX_WBITS /* the 16 asks for gzip's framing */
};

struct hl_source {
    int fd;
    uint64_t file_size, file_read;
    bool is_gzip, within_member;
    z_stream stream;
    uint8_t packed[BLOCK], plain[BLOCK];
};

/* Reads at least `least` bytes, or fewer only at the end, unless some are still unread. */
static hl_status refill(hl_source *source, size_t least, hl_error *err)
{
    z_stream *stream = &source->stream;
    if (stream->avail_in)
        return HL_OK;
    stream->next_in = source->packed;
    for (ssize_t got = 1; got && stream->avail_in < least;) {
        got = TEMP_FAILURE_RETRY(
            read(source->fd, source->packed + stream->avail_in, BLOCK - stream->avail_in));
        if (got < 0)
            return hl_fail_errno(err, "cannot read");
        stream->avail_in += (uInt)got;
        source->file_read += (uint64_t)got;
    }
    return HL_OK;
}

static hl_status start(hl_source *source, const char *path, hl_error *err)
{
    struct stat status;
    source->fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                        : open(path, O_RDONLY | O_CLOEXEC);
    if (source->fd < 0 || fstat(source->fd, &status) != 0)
        return hl_fail_errno(err, "cannot open");
    if (S_ISDIR(status.st_mode))
        return hl_fail(err, "a folder, not a file");
    source->file_size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;

    HL_TRY(refill(source, strlen(GZIP_MARK), err));
    source->is_gzip = memcmp(source->packed, GZIP_MARK, strlen(GZIP_MARK)) == 0;
    if (source->is_gzip && inflateInit2(&source->stream, GZIP_WINDOW) != Z_OK)
        return hl_fail_memory(err);
    return HL_OK;
}

hl_status hl_source_open(hl_source **out, const char *path, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    hl_status status = *out ? start(*out, path, err) : hl_fail_memory(err);
    if (status != HL_OK) {
        hl_source_close(*out);
        *out = NULL;
    }
    return status;
}

/* A file may hold several members, one after another. */
static hl_status inflate_block(hl_source *source, hl_error *err)
{
    z_stream *stream = &source->stream;
    stream->next_out = source->plain;
    stream->avail_out = BLOCK;
    while (stream->avail_out == BLOCK) {
        HL_TRY(refill(source, 1, err));
        if (!stream->avail_in && !source->within_member)
            break;
        int result = inflate(stream, Z_NO_FLUSH);
        source->within_member = result != Z_STREAM_END;
        if (result == Z_STREAM_END)
            result = inflateReset(stream);
        if (result != Z_OK)
            return hl_fail(err, HL_DAMAGED " (gzip: %s)", stream->msg ? stream->msg : "no end");
    }
    return HL_OK;
}

hl_status hl_source_read(hl_source *source, const void **block, size_t *size, hl_error *err)
{
    if (source->is_gzip) {
        HL_TRY(inflate_block(source, err));
        *block = source->plain;
        *size = BLOCK - source->stream.avail_out;
        return HL_OK;
    }
    HL_TRY(refill(source, 1, err));
    *block = source->packed;
    *size = source->stream.avail_in;
    source->stream.avail_in = 0;
    return HL_OK;
}

double hl_source_progress(const hl_source *source)
{
    return source->file_size ? (double)source->file_read / (double)source->file_size : 0;
}

void hl_source_close(hl_source *source)
{
    if (!source)
        return;
    if (source->is_gzip)
        inflateEnd(&source->stream);
    if (source->fd >= 0)
        close(source->fd);
    free(source);
}
