/* The bytes or lines of a file or a pipe, decompressed if need be. Messages leave its name out. */
#ifndef HL_TRACES_IMPORT_INPUT_H
#define HL_TRACES_IMPORT_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/error.h"

enum {
    HL_INPUT_BUFFER = 1 << 18,
    HL_MAX_LINE = 1 << 16
};

typedef struct hl_input hl_input;

/* Opens a file, or standard input for "-". The caller closes it. On failure *out is NULL. */
hl_status hl_input_open(hl_input **out, const char *path, hl_error *err);

/*
 * Shows the next bytes without taking them: at least `wanted` (up to HL_MAX_LINE), or fewer
 * only where the input ends. They stay valid until the next peek or line.
 */
hl_status hl_input_peek(hl_input *input, size_t wanted, const uint8_t **bytes, size_t *size,
                        hl_error *err);

/* Takes bytes that were peeked at. */
void hl_input_skip(hl_input *input, size_t size);

/*
 * Call it before the first line. If a byte-order mark names an encoding, such as UTF-16, all later
 * reads give UTF-8. Other text stays as it is.
 */
hl_status hl_input_expect_text(hl_input *input, hl_error *err);

/*
 * Takes a line, without its ending (LF, CRLF or CR) or a byte-order mark. The caller may change it,
 * and it stays valid until the next peek or line. HL_END follows the last.
 */
hl_status hl_input_line(hl_input *input, char **line, hl_error *err);

/*
 * The length of the byte-order mark that opens this UTF-8 line, or 0. Files that were joined have
 * one in the middle.
 */
static inline size_t hl_input_mark_length(const char *text)
{
    return text[0] == '\xef' && text[1] == '\xbb' && text[2] == '\xbf' ? 3 : 0;
}

/* Whether the input ended within the line just taken, before any line ending. */
bool hl_input_line_is_open(const hl_input *input);

/* Puts "line 12" in front of the message, or "byte 480" if no line has been read. */
void hl_input_locate(const hl_input *input, hl_error *err);

/* How much of the file has been read, from 0 to 1; 0 for a pipe. */
double hl_input_progress(const hl_input *input);

void hl_input_close(hl_input *input); /* accepts NULL */

#endif
