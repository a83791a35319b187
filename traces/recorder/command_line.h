/* The command that starts a recorder, while it is put together. */
#ifndef HL_TRACES_RECORDER_COMMAND_LINE_H
#define HL_TRACES_RECORDER_COMMAND_LINE_H

#include <linux/limits.h>

#include "common/array.h"
#include "common/spawn.h"

/* Zeroed, it is empty. It owns its words, and keeps a NULL after them. */
typedef struct hl_command_line {
    HL_ARRAY(char *) words;
    bool out_of_memory;   /* some word is missing */
    hl_env_change env[4]; /* ends in one without a name */
    char tools[PATH_MAX]; /* a value for `env` */
    int inherited;        /* a descriptor that is open only for the command's sake, or 0 */
    const char *recorder; /* "Valgrind" or "QEMU", for messages */
} hl_command_line;

/* Appends a word, made as by printf. */
void hl_command_line_add(hl_command_line *line, const char *format, ...) HL_PRINTF(2, 3);

/* Appends the words of a list that ends in NULL. The list may be NULL. */
void hl_command_line_add_all(hl_command_line *line, const char *const *list);

void hl_command_line_free(hl_command_line *line);

#endif
