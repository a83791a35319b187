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

void hl_command_line_free(hl_command_line *line)
{
    for (size_t i = 0; i < line->words.count; i++)
        free(line->words.items[i]);
    free(line->words.items);
    if (line->inherited)
        close(line->inherited);
}
