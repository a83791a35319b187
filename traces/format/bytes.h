/*
 * The numbers and strings of the trace format. Both directions remember their first failure, so a
 * caller does a series of operations and checks once.
 */
#ifndef HL_TRACES_FORMAT_BYTES_H
#define HL_TRACES_FORMAT_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/array.h"

/* Bytes being written. Zeroed, it is empty. */
typedef struct hl_bytes {
    HL_ARRAY(uint8_t) data;
    bool failed; /* memory ran out */
} hl_bytes;

/* Appends the data as it is. */
void hl_bytes_put(hl_bytes *bytes, const void *data, size_t size);

/* Appends a number, as LEB128. */
void hl_bytes_put_number(hl_bytes *bytes, uint64_t value);

/* Appends value - base, which is short if it is near zero on either side. */
void hl_bytes_put_difference(hl_bytes *bytes, uint64_t value, uint64_t base);

/* Appends the size, and then the data. */
void hl_bytes_put_block(hl_bytes *bytes, const void *data, size_t size);

/* Appends the text as a block, without its NUL. NULL is the empty text. */
void hl_bytes_put_string(hl_bytes *bytes, const char *text);

/* Appends the kind, and then the fields as a block. Frees the fields. */
void hl_bytes_put_record(hl_bytes *bytes, unsigned kind, hl_bytes *fields);

/* Frees the bytes, and leaves them empty. */
void hl_bytes_free(hl_bytes *bytes);

/* Bytes being read. After a failure every number is 0 and every block is empty. */
typedef struct hl_cursor {
    const uint8_t *at, *end;
    bool failed; /* the bytes ran out, or a value was out of range */
} hl_cursor;

/* How many bytes are still unread. */
static inline size_t hl_cursor_left(const hl_cursor *cursor)
{
    return (size_t)(cursor->end - cursor->at);
}

/* Marks the cursor as failed, for a value that the caller finds wrong. */
void hl_cursor_fail(hl_cursor *cursor);

/* Reads what hl_bytes_put_number wrote. */
uint64_t hl_cursor_number(hl_cursor *cursor);

/* Reads a number, and fails if it exceeds the limit. */
uint32_t hl_cursor_at_most(hl_cursor *cursor, size_t limit);

/* Reads what hl_bytes_put_difference wrote with the same base, and returns the value. */
uint64_t hl_cursor_difference(hl_cursor *cursor, uint64_t base);

/* Reads a block, and returns a cursor over it, which points into the same memory. */
hl_cursor hl_cursor_block(hl_cursor *cursor);

/* Reads a string into memory that the caller frees. NULL on failure. */
char *hl_cursor_string(hl_cursor *cursor);

#endif
