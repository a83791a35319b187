/* ICU's macros step through the text in place; a length of -1 tells them that it ends in a NUL. */
#include "common/utf8.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/utf8.h>

/* The length in bytes of the character that starts the text, negated if it is ill-formed. */
static int first_length(const char *text)
{
    int length = 0;
    UChar32 character;
    U8_NEXT((const uint8_t *)text, length, -1, character);
    return character < 0 ? -length : length;
}

size_t hl_utf8_width(const char *text)
{
    size_t width = 0;
    for (; *text; width++)
        text += abs(first_length(text));
    return width;
}

size_t hl_utf8_prefix(const char *text, size_t width)
{
    size_t length = 0;
    for (; width && text[length]; width--)
        length += (size_t)abs(first_length(text + length));
    return length;
}

char *hl_utf8_repair(const char *text)
{
    static const char replacement[] = u8"\ufffd";
    char *copy = malloc(strlen(replacement) * strlen(text) + 1), *end = copy;
    if (!copy)
        return NULL;
    for (int length; *text; text += length > 0 ? length : 1) {
        length = first_length(text);
        end = length > 0 ? mempcpy(end, text, (size_t)length) : stpcpy(end, replacement);
    }
    *end = '\0';
    return copy;
}
