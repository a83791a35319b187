/* Numbers are LEB128, differences are zigzagged first, and blocks follow their length. */
#include "traces/format/bytes.h"

#include <stdlib.h>
#include <string.h>

void hl_bytes_put(hl_bytes *bytes, const void *data, size_t size)
{
    if (!hl_array_reserve(&bytes->data, size)) {
        bytes->failed = true;
    } else if (size) {
        memcpy(bytes->data.items + bytes->data.count, data, size);
        bytes->data.count += size;
    }
}

void hl_bytes_put_number(hl_bytes *bytes, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        bytes->failed |= !hl_array_push(&bytes->data, (uint8_t)(value | 0x80));
    bytes->failed |= !hl_array_push(&bytes->data, (uint8_t)value);
}

void hl_bytes_put_difference(hl_bytes *bytes, uint64_t value, uint64_t base)
{
    uint64_t difference = value - base;
    hl_bytes_put_number(bytes, difference << 1 ^ -(difference >> 63));
}

void hl_bytes_put_block(hl_bytes *bytes, const void *data, size_t size)
{
    hl_bytes_put_number(bytes, size);
    hl_bytes_put(bytes, data, size);
}

void hl_bytes_put_string(hl_bytes *bytes, const char *text)
{
    hl_bytes_put_block(bytes, text, text ? strlen(text) : 0);
}

void hl_bytes_put_record(hl_bytes *bytes, unsigned kind, hl_bytes *fields)
{
    hl_bytes_put_number(bytes, kind);
    hl_bytes_put_block(bytes, fields->data.items, fields->data.count);
    bytes->failed |= fields->failed;
    hl_bytes_free(fields);
}

void hl_bytes_free(hl_bytes *bytes)
{
    free(bytes->data.items);
    *bytes = (hl_bytes){0};
}

void hl_cursor_fail(hl_cursor *cursor)
{
    cursor->at = cursor->end;
    cursor->failed = true;
}

uint64_t hl_cursor_number(hl_cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; cursor->at < cursor->end; shift += 7) {
        uint8_t byte = *cursor->at++;
        if (shift == 63 && byte > 1)
            break;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    hl_cursor_fail(cursor);
    return 0;
}

uint32_t hl_cursor_at_most(hl_cursor *cursor, size_t limit)
{
    uint64_t value = hl_cursor_number(cursor);
    if (value <= limit && value <= UINT32_MAX)
        return (uint32_t)value;
    hl_cursor_fail(cursor);
    return 0;
}

uint64_t hl_cursor_difference(hl_cursor *cursor, uint64_t base)
{
    uint64_t zigzag = hl_cursor_number(cursor);
    return base + (zigzag >> 1 ^ -(zigzag & 1));
}

hl_cursor hl_cursor_block(hl_cursor *cursor)
{
    uint64_t size = hl_cursor_number(cursor);
    if (cursor->failed || size > hl_cursor_left(cursor)) {
        hl_cursor_fail(cursor);
        return *cursor;
    }
    cursor->at += size;
    return (hl_cursor){cursor->at - size, cursor->at, false};
}

char *hl_cursor_string(hl_cursor *cursor)
{
    hl_cursor block = hl_cursor_block(cursor);
    char *text = block.failed ? NULL : strndup((const char *)block.at, hl_cursor_left(&block));
    if (!text)
        hl_cursor_fail(cursor);
    return text;
}
