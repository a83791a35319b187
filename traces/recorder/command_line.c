/* Running out of memory is noted, and checked once at the end. */
#include "traces/recorder/command_line.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void hl_command_line_add(hl_command_line *line, const char *format, ...)
{
    char *word;
    va_list arguments;
    va_start(arguments, format);
    bool made = hl_array_reserve(&line->words, 2) && vasprintf(&word, format, arguments) >= 0;
    va_end(arguments);
    line->out_of_memory |= !made;
    if (!made)
        return;
    line->words.items[line->words.count++] = word;
    line->words.items[line->words.count] = NULL;
}

void hl_command_line_add_all(hl_command_line *line, const char *const *list)
{
    for (; list && *list; list++)
        hl_command_line_add(line, "%s", *list);
}

hl_status hl_command_line_add_follower(hl_command_line *line, const char *key,
                                       const hl_record_request *request, const char *socket_name,
                                       hl_error *err)
{
    char hotloop[PATH_MAX], sysroot[PATH_MAX];
    if (!realpath("/proc/self/exe", hotloop))
        return hl_fail_errno(err, "cannot find hotloop's own executable");
    if (request->sysroot && !realpath(request->sysroot, sysroot))
        return hl_fail_errno(err, "--sysroot %s", request->sysroot);
    const char *search_path = getenv("PATH");
    hl_command_line_add(line, "%s=%s", key, hotloop);
    hl_command_line_add(line, "%s=record", key);
    hl_command_line_add(line, "%s=--follow=%s", key, socket_name);
    if (request->sysroot)
        hl_command_line_add(line, "%s=--sysroot=%s", key, sysroot);
    for (const char *const *each = request->valgrind_options; each && *each; each++)
        hl_command_line_add(line, "%s=--valgrind-option=%s", key, *each);
    hl_command_line_add(line, "%s=--", key);
    hl_command_line_add(line, "%s=%s", key, search_path ? search_path : "/usr/bin:/bin");
    return HL_OK;
}

void hl_command_line_free(hl_command_line *line)
{
    for (size_t i = 0; i < line->words.count; i++)
        free(line->words.items[i]);
    free(line->words.items);
    if (line->inherited)
        close(line->inherited);
}
