/* Strict number parsing, numbers for people, and suggestions by edit distance. */
#include "common/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/array.h"

enum {
    MAX_WORD = 64
};

static bool push_digit(uint64_t *value, char digit, unsigned base)
{
    int lower = tolower((unsigned char)digit);
    if (!isxdigit(lower))
        return false;
    unsigned worth = (unsigned)(isdigit(lower) ? lower - '0' : lower - 'a' + 10);
    return worth < base && !__builtin_mul_overflow(*value, base, value) &&
           !__builtin_add_overflow(*value, worth, value);
}

bool hl_text_digits(const char *text, unsigned base, uint64_t *out)
{
    *out = 0;
    do {
        if (!push_digit(out, *text, base))
            return false;
    } while (*++text);
    return true;
}

bool hl_text_count(const char *text, uint64_t *out)
{
    if (strncasecmp(text, "0x", 2) == 0)
        return hl_text_digits(text + 2, 16, out);

    static const char suffixes[] = "kmgt";
    const char *end = text + strspn(text, "0123456789.");
    const char *suffix = *end ? strchr(suffixes, tolower((unsigned char)*end)) : NULL;
    if (!isdigit((unsigned char)*text) || (*end && (!suffix || end[1])))
        return false;

    long zeros = suffix ? 3 * (suffix - suffixes + 1) : 0;
    const char *point = strchr(text, '.');
    if (point)
        zeros -= end - point - 1;
    *out = 0;
    for (; text < end; text++)
        if (text != point && !push_digit(out, *text, 10))
            return false;
    for (; zeros > 0; zeros--)
        if (!push_digit(out, '0', 10))
            return false;
    return zeros == 0;
}

bool hl_text_nanoseconds(const char *text, uint64_t *out)
{
    static const struct {
        const char *name;
        double nanoseconds;
    } units[] = {{"", 1e9}, {"s", 1e9}, {"ms", 1e6}, {"us", 1e3}, {"ns", 1}};
    char *unit;
    double number = strtod(text, &unit);
    if (unit == text || unit != text + strspn(text, "0123456789."))
        return false;
    for (size_t i = 0; i < HL_LENGTH(units); i++) {
        double nanoseconds = number * units[i].nanoseconds + 0.5;
        if (strcmp(unit, units[i].name) == 0 && nanoseconds < 0x1p64) {
            *out = (uint64_t)nanoseconds;
            return true;
        }
    }
    return false;
}

bool hl_text_starts(const char *text, const char *start)
{
    return text && strncmp(text, start, strlen(start)) == 0;
}

char *hl_text_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (size_t length = strlen(text); length && isspace((unsigned char)text[length - 1]);)
        text[--length] = '\0';
    return text;
}

hl_digits hl_grouped(uint64_t number)
{
    char plain[24];
    int length = snprintf(plain, sizeof plain, "%" PRIu64, number);
    hl_digits grouped = {0};
    char *at = grouped.text;
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            *at++ = ',';
        *at++ = plain[i];
    }
    return grouped;
}

static bool ends_in(const char *text, const char *ending)
{
    size_t length = strlen(text), tail = strlen(ending);
    return length >= tail && strcmp(text + length - tail, ending) == 0;
}

hl_phrase hl_counted(uint64_t number, const char *noun)
{
    int stem = (int)strlen(noun);
    const char *ending = "s";
    if (number == 1) {
        ending = "";
    } else if (ends_in(noun, "ch") || ends_in(noun, "s")) {
        ending = "es";
    } else if (stem > 1 && ends_in(noun, "y") && !strchr("aeou", noun[stem - 2])) {
        ending = "ies";
        stem--;
    }
    hl_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s %.*s%s", hl_grouped(number).text, stem, noun,
             ending);
    return phrase;
}

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. */
static unsigned edit_distance(const char *a, unsigned rows, const char *b, unsigned columns)
{
    unsigned cost[MAX_WORD + 1][MAX_WORD + 1];
    for (unsigned i = 0; i <= rows; i++) {
        for (unsigned j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] =
                least(cost[i - 1][j - 1] + differ, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

void hl_suggestion_offer(hl_suggestion *suggestion, const char *candidate)
{
    unsigned typed = (unsigned)strnlen(suggestion->word, MAX_WORD);
    unsigned length = (unsigned)strnlen(candidate, MAX_WORD);
    unsigned distance = edit_distance(suggestion->word, typed, candidate, length);
    bool close = 2 * distance <= (typed > length ? typed : length) ||
                 (typed > 2 && strcasestr(candidate, suggestion->word));
    if (close && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = candidate;
        suggestion->distance = distance;
    }
}

hl_status hl_suggestion_refuse(const hl_suggestion *suggestion, const char *what, hl_error *err)
{
    if (!suggestion->nearest)
        return hl_misuse(err, "unknown %s '%.200s'", what, suggestion->word);
    return hl_misuse(err, "unknown %s '%.200s'; did you mean '%s'?", what, suggestion->word,
                     suggestion->nearest);
}

char *hl_text_format(const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return length < 0 ? NULL : text;
}
