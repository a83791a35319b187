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

void hl_bytes_put(hl_bytes *bytes, const void *data, size_t size);
void hl_bytes_put_number(hl_bytes *bytes, uint64_t value);
void hl_bytes_put_difference(hl_bytes *bytes, uint64_t value, uint64_t base);
void hl_bytes_put_block(hl_bytes *bytes, const void *data, size_t size);
void hl_bytes_put_string(hl_bytes *bytes, const char *text);                /* NULL is empty */
void hl_bytes_put_record(hl_bytes *bytes, unsigned kind, hl_bytes *fields); /* frees the fields */
void hl_bytes_free(hl_bytes *bytes);

/* Bytes being read. After a failure every number is 0 and every block is empty. */
typedef struct hl_cursor {
    const uint8_t *at, *end;
    bool failed; /* the bytes ran out, or a value was out of range */
} hl_cursor;

static inline size_t hl_cursor_left(const hl_cursor *cursor)
{
    return (size_t)(cursor->end - cursor->at);
}

void hl_cursor_fail(hl_cursor *cursor);
uint64_t hl_cursor_number(hl_cursor *cursor);
uint32_t hl_cursor_at_most(hl_cursor *cursor, size_t limit);
uint64_t hl_cursor_difference(hl_cursor *cursor, uint64_t base);
hl_cursor hl_cursor_block(hl_cursor *cursor);
char *hl_cursor_string(hl_cursor *cursor); /* the caller frees it; NULL on failure */

#endif
