/* Characters in UTF-8 text, as ICU reads them. A character is a code point. */
#ifndef HL_COMMON_UTF8_H
#define HL_COMMON_UTF8_H

#include <stddef.h>

/* How many characters the text has. An ill-formed sequence counts as one. */
size_t hl_utf8_width(const char *text);

/* The length in bytes of the text's first `width` characters, or of all if it has fewer. */
size_t hl_utf8_prefix(const char *text, size_t width);

/*
 * A copy with U+FFFD in place of each byte that is no part of a well-formed character. The caller
 * frees it. NULL when memory runs out.
 */
char *hl_utf8_repair(const char *text);

#endif
