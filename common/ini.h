/* Reads INI files as editors save them and people type them. */
#ifndef HL_COMMON_INI_H
#define HL_COMMON_INI_H

#include <stdbool.h>
#include <stdio.h>

#include "common/error.h"

/* What to call for each line. The texts are valid during the call, which may change them. */
typedef struct hl_ini_taker {
    hl_status (*section)(void *context, char *heading, hl_error *err);
    hl_status (*key)(void *context, const char *name, char *value, int line, hl_error *err);
    void *context;

    /* If so, a comment must follow a space: "a#1.hlt" is a path, and "64;128" is not 64. */
    bool spaced_comments;

    /* If set, it takes each indented line, whole, as more of the value above. */
    hl_status (*more)(void *context, const char *text, hl_error *err);

    /* Keys whose values are sentences, in which '#' is text. Ends in NULL, or is NULL. */
    const char *const *prose_keys;
} hl_ini_taker;

/*
 * Reads UTF-8 text of up to 1 MiB, and stops at the first error, which gets "<name>:<line>: " in
 * front. The caller closes the stream.
 */
hl_status hl_ini_read(FILE *stream, const char *name, const hl_ini_taker *taker, hl_error *err);

/* The same for the file at a path. */
hl_status hl_ini_load(const char *path, const hl_ini_taker *taker, hl_error *err);

/* Drops, in place, the white space around a value, and then a pair of quotes around all of it. */
char *hl_ini_unquote(char *text);

/* Whether a user typed this key, in any letter case and with '-' for '_'. */
bool hl_ini_key_is(const char *typed, const char *name);

#endif
