/*
 * Bytes pass through three stages, each of which may leave them as they are:
 *
 *     file -- zlib: gzip -- libarchive: bzip2, xz, zstd, zip -- ICU: UTF-16 -- `ready`
 *
 * gzip has a stage of its own because both ready-made readers miss damage. libarchive skips the
 * checksum, and gzread takes a member with a cut or damaged header for the end of the file.
 */
#include "traces/import/input.h"

#include <archive.h>
#include <archive_entry.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unicode/ucnv.h>
#include <zlib.h>

#include "common/array.h"
#include "common/text.h"

#define DAMAGED "the input is damaged or cut short"
#define GZIP_MARK "\x1f\x8b\x08"

enum {
    BLOCK = 1 << 17,
    GZIP_WINDOW = 16 + MAX_WBITS /* the 16 asks for gzip's framing */
};

typedef struct buffer {
    size_t start, end; /* of the bytes not yet taken */
    bool ended;        /* whether no more will come */
    uint8_t bytes[HL_INPUT_BUFFER + 1];
} buffer;

struct hl_input {
    FILE *file;
    uint64_t file_size, file_read;
    z_stream zlib; /* its input is the unread part of `block`, gzip or not */
    bool is_gzip, within_member;
    uint8_t block[BLOCK], inflated[BLOCK];

    struct archive *archive;
    uint64_t passed_on;   /* bytes given to libarchive */
    hl_error block_error; /* empty unless next_block has failed */

    UConverter *encoding, *utf8; /* NULL unless the text needs converting */
    UChar pivot[1024], *pivot_from, *pivot_to;
    buffer encoded;

    buffer ready;
    uint64_t offset, line; /* taken so far, after decompression */
    bool line_is_open;
};

static hl_status read_if_empty(hl_input *input, hl_error *err)
{
    if (!input->zlib.avail_in) {
        input->zlib.next_in = input->block;
        input->zlib.avail_in = (uInt)fread(input->block, 1, BLOCK, input->file);
        input->file_read += input->zlib.avail_in;
    }
    return ferror(input->file) ? hl_fail_errno(err, "cannot read") : HL_OK;
}

/* A gzip file may hold several members, one after another. */
static hl_status inflate_block(hl_input *input, hl_error *err)
{
    z_stream *zlib = &input->zlib;
    zlib->next_out = input->inflated;
    for (zlib->avail_out = BLOCK; zlib->avail_out == BLOCK;) {
        HL_TRY(read_if_empty(input, err));
        if (!zlib->avail_in && !input->within_member)
            break;
        int result = inflate(zlib, Z_NO_FLUSH);
        input->within_member = result != Z_STREAM_END;
        if ((input->within_member ? result : inflateReset(zlib)) != Z_OK)
            return hl_fail(err, DAMAGED " (gzip: %s)", zlib->msg ? zlib->msg : "no end");
    }
    return HL_OK;
}

static la_ssize_t next_block(struct archive *archive, void *context, const void **block)
{
    (void)archive;
    hl_input *input = context;
    if ((input->is_gzip ? inflate_block : read_if_empty)(input, &input->block_error) != HL_OK)
        return ARCHIVE_FATAL;
    uInt size = input->is_gzip ? BLOCK - input->zlib.avail_out : input->zlib.avail_in;
    *block = input->is_gzip ? input->inflated : input->block;
    if (!input->is_gzip)
        input->zlib.avail_in = 0;
    input->passed_on += size;
    return size;
}

static hl_status fail_archive(hl_input *input, hl_error *err)
{
    if (*input->block_error.message)
        return hl_fail(err, "%s", input->block_error.message);
    const char *cause = archive_error_string(input->archive);
    return hl_fail(err, DAMAGED " (%s)", cause ? cause : "at its end");
}

static hl_status open_file(hl_input *input, const char *path, hl_error *err)
{
    struct stat status;
    input->file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!input->file || fstat(fileno(input->file), &status) != 0)
        return hl_fail_errno(err, "cannot open");
    if (S_ISDIR(status.st_mode))
        return hl_fail(err, "a folder, not a file");
    input->file_size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    HL_TRY(read_if_empty(input, err));
    input->is_gzip = memcmp(input->block, GZIP_MARK, strlen(GZIP_MARK)) == 0;
    return inflateInit2(&input->zlib, GZIP_WINDOW) == Z_OK ? HL_OK : hl_fail_memory(err);
}

static hl_status start(hl_input *input, const char *path, hl_error *err)
{
    HL_TRY(open_file(input, path, err));
    struct archive *archive = input->archive = archive_read_new();
    if (!archive)
        return hl_fail_memory(err);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_zip_streamable(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    if (archive_read_open(archive, input, NULL, next_block, NULL) != ARCHIVE_OK)
        return fail_archive(input, err);
    struct archive_entry *entry;
    int result = archive_read_next_header(archive, &entry);
    input->ready.ended = result == ARCHIVE_EOF;
    bool opened = (result == ARCHIVE_OK || input->ready.ended) && !*input->block_error.message;
    return opened ? HL_OK : fail_archive(input, err);
}

hl_status hl_input_open(hl_input **out, const char *path, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    hl_status status = *out ? start(*out, path, err) : hl_fail_memory(err);
    if (status != HL_OK) {
        hl_input_close(*out);
        *out = NULL;
    }
    return status;
}

static void make_room(buffer *into)
{
    into->end -= into->start;
    memmove(into->bytes, into->bytes + into->start, into->end);
    into->start = 0;
}

/* DynamoRIO cuts a thread's trace into the files chunk.0000, chunk.0001, ... of one zip archive. */
static hl_status next_chunk(hl_input *input, buffer *into, hl_error *err)
{
    struct archive_entry *entry;
    int result = archive_read_next_header(input->archive, &entry);
    into->ended = result == ARCHIVE_EOF;
    if (!into->ended && result != ARCHIVE_OK)
        return fail_archive(input, err);
    if (!into->ended && !hl_text_starts(archive_entry_pathname(entry), "chunk."))
        return hl_fail(err, "the zip archive holds several files; unpack it, and import one");
    return HL_OK;
}

/* libarchive takes a second bzip2 stream that is cut within its header for a clean end. */
static hl_status decompress(hl_input *input, buffer *into, hl_error *err)
{
    la_ssize_t got =
        archive_read_data(input->archive, into->bytes + into->end, HL_INPUT_BUFFER - into->end);
    if (got < 0 || *input->block_error.message)
        return fail_archive(input, err);
    into->end += (size_t)got;
    if (!got && archive_format(input->archive) == ARCHIVE_FORMAT_ZIP)
        return next_chunk(input, into, err);
    into->ended = got == 0;
    if (into->ended && (uint64_t)archive_filter_bytes(input->archive, -1) < input->passed_on)
        return hl_fail(err, DAMAGED " (stray bytes at its end)");
    return HL_OK;
}

static hl_status decode(hl_input *input, hl_error *err)
{
    buffer *from = &input->encoded, *into = &input->ready;
    make_room(from);
    if (!from->ended && from->end < HL_MAX_LINE)
        HL_TRY(decompress(input, from, err));
    const char *in = (char *)from->bytes;
    char *out = (char *)into->bytes + into->end;
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(input->utf8, input->encoding, &out, (char *)into->bytes + HL_INPUT_BUFFER, &in,
                   in + from->end, input->pivot, &input->pivot_from, &input->pivot_to,
                   input->pivot + HL_LENGTH(input->pivot), false, (UBool)from->ended, &status);
    if (U_FAILURE(status) && status != U_BUFFER_OVERFLOW_ERROR)
        return hl_fail(err, "the UTF-16 text that follows is damaged or cut short");
    from->start = (size_t)((const uint8_t *)in - from->bytes);
    into->end = (size_t)((uint8_t *)out - into->bytes);
    into->ended = from->ended && U_SUCCESS(status);
    return HL_OK;
}

static hl_status fill(hl_input *input, size_t wanted, hl_error *err)
{
    buffer *ready = &input->ready;
    if (ready->end - ready->start >= wanted || ready->ended)
        return HL_OK;
    make_room(ready);
    while (ready->end < wanted && !ready->ended)
        HL_TRY(input->encoding ? decode(input, err) : decompress(input, ready, err));
    return HL_OK;
}

hl_status hl_input_peek(hl_input *input, size_t wanted, const uint8_t **bytes, size_t *size,
                        hl_error *err)
{
    HL_TRY(fill(input, wanted, err));
    *bytes = input->ready.bytes + input->ready.start;
    *size = input->ready.end - input->ready.start;
    return HL_OK;
}

void hl_input_skip(hl_input *input, size_t size)
{
    input->ready.start += size;
    input->offset += size;
}

hl_status hl_input_expect_text(hl_input *input, hl_error *err)
{
    const uint8_t *start;
    size_t size;
    HL_TRY(hl_input_peek(input, 4, &start, &size, err));
    UErrorCode status = U_ZERO_ERROR;
    const char *name =
        ucnv_detectUnicodeSignature((const char *)start, (int32_t)size, NULL, &status);
    if (!name || strcmp(name, "UTF-8") == 0)
        return HL_OK;
    input->encoding = ucnv_open(name, &status);
    input->utf8 = ucnv_open("UTF-8", &status);
    ucnv_setToUCallBack(input->encoding, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    if (U_FAILURE(status))
        return hl_fail(err, "cannot decode %s: %s", name, u_errorName(status));
    input->pivot_from = input->pivot_to = input->pivot;
    input->encoded = input->ready;
    input->ready.start = input->ready.end = 0;
    input->ready.ended = false;
    return HL_OK;
}

hl_status hl_input_line(hl_input *input, char **line, hl_error *err)
{
    buffer *ready = &input->ready;
    HL_TRY(fill(input, HL_MAX_LINE + 2, err));
    if (ready->start == ready->end)
        return HL_END;
    ready->bytes[ready->end] = '\0';
    char *text = (char *)ready->bytes + ready->start;
    size_t length = strcspn(text, "\r\n");
    input->line++;
    if (length > HL_MAX_LINE)
        return hl_fail(err, "longer than %d characters", HL_MAX_LINE);
    if (!text[length] && ready->start + length < ready->end)
        return hl_fail(err, "holds a zero byte; save the text as UTF-8");
    size_t ending = text[length] == '\r' && text[length + 1] == '\n' ? 2 : text[length] != '\0';
    input->line_is_open = !ending;
    hl_input_skip(input, length + ending);
    text[length] = '\0';
    *line = text + hl_input_mark_length(text);
    return HL_OK;
}

bool hl_input_line_is_open(const hl_input *input)
{
    return input->line_is_open;
}

void hl_input_locate(const hl_input *input, hl_error *err)
{
    if (input->line)
        hl_error_prefix(err, "line %" PRIu64, input->line);
    else
        hl_error_prefix(err, "byte %" PRIu64, input->offset);
}

double hl_input_progress(const hl_input *input)
{
    return input->file_size ? (double)input->file_read / (double)input->file_size : 0;
}

void hl_input_close(hl_input *input)
{
    if (!input)
        return;
    archive_read_free(input->archive);
    ucnv_close(input->encoding);
    ucnv_close(input->utf8);
    inflateEnd(&input->zlib);
    if (input->file && input->file != stdin)
        fclose(input->file);
    free(input);
}
