/* Demangled names of functions, as people read and type them. Only the texts are looked at. */
#ifndef HL_TRACES_SYMBOLS_NAMES_H
#define HL_TRACES_SYMBOLS_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/*
 * A template's name for a screen, as "std::__introsort_loop<...>(...)": without its return type and
 * its long lists. Any other name stays as it is. The caller frees it; NULL when memory runs out.
 */
char *hl_name_shorten(const char *name);

/*
 * If the name has more than `room` bytes, drops its parameters and then its outer scopes, in place,
 * as far as need be: "...::stable::quicksort". What is left may still be too long.
 */
void hl_name_squeeze(char *name, size_t room);

/* Whether `typed` is the name, with or without its return type and its template arguments. */
bool hl_name_is(const char *typed, const char *name);

/*
 * The same, but the parameters may be left out too, the name may be shortened, and `pattern` may be
 * a shell's.
 */
bool hl_name_matches(const char *pattern, const char *name);

/* Finds what a name that matches nothing was meant to be: zero it, and offer every candidate. */
typedef struct hl_near_name {
    char text[128]; /* empty while nothing offered is close */
    unsigned distance;
} hl_near_name;

void hl_near_name_offer(hl_near_name *near, const char *typed, const char *candidate);

#endif
