/*
 * Takes a line apart, left to right. Each function passes over blanks, and moves `*at` past what it
 * names only if that is there. sscanf is several times slower, and takes signs and overflows.
 */
#ifndef HL_TRACES_IMPORT_SCAN_H
#define HL_TRACES_IMPORT_SCAN_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The first character from `at` on that is neither a space nor a tab. */
static inline const char *hl_scan_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

/* Takes exactly this text, which must not be empty. */
static inline bool hl_scan_text(const char **at, const char *text)
{
    const char *start = hl_scan_blanks(*at);
    if (*start != *text || strncmp(start, text, strlen(text)) != 0)
        return false;
    *at = start + strlen(text);
    return true;
}

/* A hexadecimal digit's value; 16 for any other character. */
static inline unsigned hl_scan_digit(char character)
{
    unsigned decimal = (unsigned)character - '0';
    unsigned letter = ((unsigned)character | 0x20) - 'a';
    return decimal < 10 ? decimal : letter < 6 ? letter + 10 : 16;
}

/* Takes an unsigned number of up to 64 bits. "0x" makes it hexadecimal, whatever the base. */
static inline bool hl_scan_number(const char **at, unsigned base, uint64_t *out)
{
    const char *start = hl_scan_blanks(*at);
    if (start[0] == '0' && (start[1] | 0x20) == 'x') {
        start += 2;
        base = 16;
    }
    const char *end = start;
    uint64_t value = 0;
    for (unsigned digit; (digit = hl_scan_digit(*end)) < base; end++)
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit, &value))
            return false;
    if (end == start)
        return false;
    *out = value;
    *at = end;
    return true;
}

/* Takes up to 16 hexadecimal digits, with no "0x", and says how many they were; 0 for none. */
static inline size_t hl_scan_hex_digits(const char **at, uint64_t *out)
{
    const char *start = hl_scan_blanks(*at), *end = start;
    uint64_t value = 0;
    for (unsigned digit; (digit = hl_scan_digit(*end)) < 16; end++)
        value = value << 4 | digit;
    if (end == start || end - start > 16)
        return 0;
    *out = value;
    *at = end;
    return (size_t)(end - start);
}

/* Any run of characters up to a blank. */
static inline bool hl_scan_word(const char **at)
{
    const char *start = hl_scan_blanks(*at);
    *at = start + strcspn(start, " \t");
    return *at != start;
}

/* Whether only blanks or a '#' comment are left. */
static inline bool hl_scan_is_done(const char *at)
{
    at = hl_scan_blanks(at);
    return !*at || *at == '#';
}

#endif
