/* The command that starts a recorder, while it is put together. */
#ifndef HL_TRACES_RECORDER_COMMAND_LINE_H
#define HL_TRACES_RECORDER_COMMAND_LINE_H

#include <linux/limits.h>

#include "common/array.h"
#include "common/spawn.h"
#include "traces/recorder/recording.h"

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

/*
 * Appends "<key>=WORD" for each word of the command by which a recorder hands an exec back to
 * hotloop. The recorder adds PATH ARGV0 ARGS... to those; see hl_launch_follow.
 */
hl_status hl_command_line_add_follower(hl_command_line *line, const char *key,
                                       const hl_record_request *request, const char *socket_name,
                                       hl_error *err);

void hl_command_line_free(hl_command_line *line);

#endif
