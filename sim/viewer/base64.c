/* Base 64 as RFC 4648 has it, with padding. */
#include "sim/viewer/base64.h"

void hl_base64_encode(char *text, const uint8_t *bytes, size_t size)
{
    static const char digits[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            *text++ = digits[at + i <= size ? group >> (18 - 6 * i) & 63 : 64];
    }
    *text = '\0';
}
