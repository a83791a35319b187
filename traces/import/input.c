/* libarchive recognises and undoes the compression; this adds a buffer to look ahead in. */
#include "traces/import/input.h"

#include <archive.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct hl_input {
    int fd;
    uint64_t file_size;
    struct archive *archive;
    bool ended;
    uint64_t offset, line; /* taken so far, after decompression */
    size_t start, end;
    uint8_t buffer[HL_INPUT_BUFFER + 1];
};

static hl_status fail_archive(hl_input *input, hl_error *err)
{
    const char *cause = archive_error_string(input->archive);
    return hl_fail(err, "cannot read on: %s", cause ? cause : "the input is damaged or cut short");
}

static hl_status start(hl_input *input, const char *path, hl_error *err)
{
    struct stat status;
    input->fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                       : open(path, O_RDONLY | O_CLOEXEC);
    if (input->fd < 0 || fstat(input->fd, &status) != 0)
        return hl_fail_errno(err, "cannot open");
    if (S_ISDIR(status.st_mode))
        return hl_fail(err, "a folder, not a file");
    input->file_size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;

    struct archive *archive = input->archive = archive_read_new();
    if (!archive)
        return hl_fail_memory(err);
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    if (archive_read_open_fd(archive, input->fd, HL_INPUT_BUFFER) != ARCHIVE_OK)
        return fail_archive(input, err);
    struct archive_entry *entry;
    int result = archive_read_next_header(archive, &entry);
    input->ended = result == ARCHIVE_EOF;
    return result == ARCHIVE_OK || input->ended ? HL_OK : fail_archive(input, err);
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

static hl_status fill(hl_input *input, size_t wanted, hl_error *err)
{
    if (input->end - input->start >= wanted || input->ended)
        return HL_OK;
    input->end -= input->start;
    memmove(input->buffer, input->buffer + input->start, input->end);
    input->start = 0;
    while (input->end < wanted && !input->ended) {
        la_ssize_t got = archive_read_data(input->archive, input->buffer + input->end,
                                           HL_INPUT_BUFFER - input->end);
        if (got < 0)
            return fail_archive(input, err);
        input->end += (size_t)got;
        input->ended = got == 0;
    }
    return HL_OK;
}

hl_status hl_input_peek(hl_input *input, size_t wanted, const uint8_t **bytes, size_t *size,
                        hl_error *err)
{
    HL_TRY(fill(input, wanted, err));
    *bytes = input->buffer + input->start;
    *size = input->end - input->start;
    return HL_OK;
}

void hl_input_skip(hl_input *input, size_t size)
{
    input->start += size;
    input->offset += size;
}

hl_status hl_input_line(hl_input *input, char **line, hl_error *err)
{
    HL_TRY(fill(input, HL_MAX_LINE + 2, err));
    if (input->start == input->end)
        return HL_END;
    input->buffer[input->end] = '\0';
    char *text = (char *)input->buffer + input->start;
    size_t length = strcspn(text, "\r\n");
    input->line++;
    if (length > HL_MAX_LINE)
        return hl_fail(err, "longer than %d characters", HL_MAX_LINE);
    if (!text[length] && input->start + length < input->end)
        return hl_fail(err, "holds a zero byte; save the text as UTF-8");
    size_t ending = text[length] == '\r' && text[length + 1] == '\n' ? 2 : text[length] != '\0';
    hl_input_skip(input, length + ending);
    text[length] = '\0';
    *line = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
    return HL_OK;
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
    if (!input->file_size)
        return 0;
    return (double)archive_filter_bytes(input->archive, -1) / (double)input->file_size;
}

void hl_input_close(hl_input *input)
{
    if (!input)
        return;
    archive_read_free(input->archive);
    if (input->fd >= 0)
        close(input->fd);
    free(input);
}
