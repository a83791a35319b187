/* Small jobs on what people type and read: numbers, and names that are nearly right. */
#ifndef HL_COMMON_TEXT_H
#define HL_COMMON_TEXT_H

#include <stdbool.h>
#include <stdint.h>

#include "common/error.h"

/* The whole of text as digits in base 10 or 16. False on anything else, or on overflow. */
bool hl_text_digits(const char *text, unsigned base, uint64_t *out);

/* A whole number, such as 1500, 0x5dc, 1.5k, 200M or 2G (powers of ten). */
bool hl_text_count(const char *text, uint64_t *out);

/* A time, such as 1.5s, 200ms, 30us or 7ns, to the nearest nanosecond. With no unit, seconds. */
bool hl_text_nanoseconds(const char *text, uint64_t *out);

/* Whether the text begins with `start`. False if the text is NULL. */
bool hl_text_starts(const char *text, const char *start);

/* Cuts white space off the end, in place, and returns what follows any at the start. */
char *hl_text_trim(char *text);

typedef struct hl_digits {
    char text[28];
} hl_digits;

typedef struct hl_phrase {
    char text[64];
} hl_phrase;

/* 1,234,567. Use as hl_grouped(n).text, within one expression. */
hl_digits hl_grouped(uint64_t number);

/* "1 branch", "1,500 branches", "0 entries". The noun is singular, and its plural is regular. */
hl_phrase hl_counted(uint64_t number, const char *noun);

/* Finds what a misspelt word was meant to be: zero it, set `word`, and offer every candidate. */
typedef struct hl_suggestion {
    const char *word;
    const char *nearest; /* NULL while nothing offered is close */
    unsigned distance;
} hl_suggestion;

/* Keeps the candidate, without copying it, if it is close and nearer than any before it. */
void hl_suggestion_offer(hl_suggestion *suggestion, const char *candidate);

/* HL_MISUSE, with "unknown <what> 'word'; did you mean 'nearest'?". */
hl_status hl_suggestion_refuse(const hl_suggestion *suggestion, const char *what, hl_error *err);

/* Like sprintf into fresh memory, which the caller frees. NULL when memory runs out. */
char *hl_text_format(const char *format, ...) HL_PRINTF(1, 2);

#endif
