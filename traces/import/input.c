/* libarchive undoes what compression the source leaves; this adds UTF-16 and looking ahead. */
#include "traces/import/input.h"

#include <archive.h>
#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "traces/import/source.h"

typedef struct window {
    size_t start, end; /* of the bytes not yet taken */
    bool ended;        /* whether no more will come */
    uint8_t bytes[HL_INPUT_BUFFER + 1];
} window;

struct hl_input {
    hl_source *source;
    uint64_t passed_on;    /* bytes, from the source to libarchive */
    hl_error source_error; /* empty unless the source has failed */
    struct archive *archive;

    bool is_utf16;
    iconv_t decoder;
    window utf16;

    window ready;
    uint64_t offset, line; /* taken so far, after decompression */
    bool line_is_open;
};

static hl_status fail_archive(hl_input *input, hl_error *err)
{
    if (*input->source_error.message)
        return hl_fail(err, "%s", input->source_error.message);
    const char *cause = archive_error_string(input->archive);
    return hl_fail(err, HL_DAMAGED " (%s)", cause ? cause : "at its end");
}

static la_ssize_t read_block(struct archive *archive, void *context, const void **block)
{
    (void)archive;
    hl_input *input = context;
    size_t size;
    if (hl_source_read(input->source, block, &size, &input->source_error) != HL_OK)
        return ARCHIVE_FATAL;
    input->passed_on += size;
    return (la_ssize_t)size;
}

static hl_status start(hl_input *input, const char *path, hl_error *err)
{
    HL_TRY(hl_source_open(&input->source, path, err));
    struct archive *archive = input->archive = archive_read_new();
    if (!archive)
        return hl_fail_memory(err);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    if (archive_read_open(archive, input, NULL, read_block, NULL) != ARCHIVE_OK)
        return fail_archive(input, err);
    struct archive_entry *entry;
    int result = archive_read_next_header(archive, &entry);
    input->ready.ended = result == ARCHIVE_EOF;
    bool opened = (result == ARCHIVE_OK || input->ready.ended) && !*input->source_error.message;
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

static void make_room(window *into)
{
    into->end -= into->start;
    memmove(into->bytes, into->bytes + into->start, into->end);
    into->start = 0;
}

/* libarchive takes a second bzip2 stream that is cut within its header for a clean end. */
static hl_status decompress(hl_input *input, window *into, hl_error *err)
{
    la_ssize_t got =
        archive_read_data(input->archive, into->bytes + into->end, HL_INPUT_BUFFER - into->end);
    if (got < 0 || *input->source_error.message)
        return fail_archive(input, err);
    into->end += (size_t)got;
    into->ended = got == 0;
    if (into->ended && (uint64_t)archive_filter_bytes(input->archive, -1) < input->passed_on)
        return hl_fail(err, HL_DAMAGED " (stray bytes at its end)");
    return HL_OK;
}

static hl_status decode_utf16(hl_input *input, hl_error *err)
{
    window *from = &input->utf16;
    window *into = &input->ready;
    make_room(from);
    if (!from->ended && from->end < HL_MAX_LINE)
        HL_TRY(decompress(input, from, err));
    char *in = (char *)from->bytes;
    char *out = (char *)into->bytes + into->end;
    size_t in_left = from->end;
    size_t out_left = HL_INPUT_BUFFER - into->end;
    if (iconv(input->decoder, &in, &in_left, &out, &out_left) == (size_t)-1 &&
        (errno == EILSEQ || (errno == EINVAL && from->ended)))
        return hl_fail(err, "the UTF-16 text that follows is damaged or cut short");
    from->start = from->end - in_left;
    into->end = HL_INPUT_BUFFER - out_left;
    into->ended = from->ended && !in_left;
    return HL_OK;
}

static hl_status fill(hl_input *input, size_t wanted, hl_error *err)
{
    window *ready = &input->ready;
    if (ready->end - ready->start >= wanted || ready->ended)
        return HL_OK;
    make_room(ready);
    while (ready->end < wanted && !ready->ended)
        HL_TRY(input->is_utf16 ? decode_utf16(input, err) : decompress(input, ready, err));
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
    const uint8_t *mark;
    size_t size;
    HL_TRY(hl_input_peek(input, 2, &mark, &size, err));
    if (size < 2 || (memcmp(mark, "\xff\xfe", 2) != 0 && memcmp(mark, "\xfe\xff", 2) != 0))
        return HL_OK;
    input->decoder = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)input->decoder == -1)
        return hl_fail_errno(err, "cannot decode UTF-16");
    input->is_utf16 = true;
    input->utf16 = input->ready;
    input->ready.start = input->ready.end = 0;
    input->ready.ended = false;
    return HL_OK;
}

hl_status hl_input_line(hl_input *input, char **line, hl_error *err)
{
    window *ready = &input->ready;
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
    return hl_source_progress(input->source);
}

void hl_input_close(hl_input *input)
{
    if (!input)
        return;
    archive_read_free(input->archive);
    if (input->is_utf16)
        iconv_close(input->decoder);
    hl_source_close(input->source);
    free(input);
}
