/* Formats by hand: printf would take four fifths of a dump's time. */
#include "traces/format/text.h"

#include <string.h>

static inline char *put_number(char *at, uint64_t value, unsigned base)
{
    char *end = at + 1;
    for (uint64_t rest = value; rest >= base; rest /= base)
        end++;
    for (char *digit = end; digit > at; value /= base)
        *--digit = "0123456789abcdef"[value % base];
    return end;
}

size_t hl_text_line(char line[HL_MAX_TEXT_LINE], uint32_t thread, const hl_branch *branch)
{
    char *at = put_number(line, thread, 10);
    at = put_number(stpcpy(at, " 0x"), branch->pc, 16);
    at = stpcpy(stpcpy(at, " "), hl_kind_name(branch->kind));
    at = put_number(stpcpy(at, " 0x"), branch->next, 16);
    at = put_number(stpcpy(at, " "), branch->insns, 10);
    *at++ = '\n';
    return (size_t)(at - line);
}
