/* Reads a module's header line by line. */
#include "sim/hardware/module_header.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Copies text without the spaces and commas around it. */
static void copy_bare(char *to, size_t size, const char *text)
{
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length && strchr(" ,", text[length - 1]))
        length--;
    snprintf(to, size, "%.*s", (int)length, text);
}

/* Ends `line` at `mark`, and returns what followed that. */
static const char *cut(char *line, const char *mark)
{
    char *at = strstr(line, mark);
    if (!at)
        return "";
    *at = '\0';
    return at + strlen(mark);
}

/* "role type name = initial,  // comment". False for any other line. */
static bool parse_declaration(hl_header_item *out, char *line)
{
    char words[256];
    int used;
    copy_bare(out->comment, sizeof out->comment, cut(line, "//"));
    copy_bare(out->initial, sizeof out->initial, cut(line, "="));
    copy_bare(words, sizeof words, line);
    char *name = strrchr(words, ' ');
    if (!name)
        return false;
    *name++ = '\0';
    if (sscanf(words, "%15s%n", out->role, &used) != 1)
        return false;
    copy_bare(out->name, sizeof out->name, name);
    copy_bare(out->type, sizeof out->type, words + used);
    return true;
}

/* `current` carries the group from line to line. */
static bool take_line(hl_module_header *module, hl_header_item *current, char *line)
{
    if (module->ports.count && sscanf(line, " // %31[A-Za-z0-9]", current->group) == 1)
        return true;
    if (!parse_declaration(current, line))
        return true;
    if (!strcmp(current->role, "parameter"))
        return hl_array_push(&module->parameters, *current);
    if (!strcmp(current->role, "input") || !strcmp(current->role, "output"))
        return hl_array_push(&module->ports, *current);
    return true;
}

hl_status hl_module_header_parse(hl_module_header *module, const char *source, const char *name,
                                 hl_error *err)
{
    *module = (hl_module_header){0};
    const char *at = strstr(source, "\nmodule "), *end = at ? strstr(at, "\n);") : NULL;
    if (!end)
        return hl_fail(err, "%s: cannot find the module's ports", name);
    hl_header_item current = {0};
    while (at < end) {
        char line[256];
        size_t length = strcspn(++at, "\n");
        snprintf(line, sizeof line, "%.*s", (int)length, at);
        at += length;
        if (!take_line(module, &current, line))
            return hl_fail_memory(err);
    }
    return HL_OK;
}

const hl_header_item *hl_module_header_parameter(const hl_module_header *module, const char *name)
{
    for (size_t i = 0; i < module->parameters.count; i++)
        if (strcmp(module->parameters.items[i].name, name) == 0)
            return &module->parameters.items[i];
    return NULL;
}

void hl_module_header_free(hl_module_header *module)
{
    free(module->parameters.items);
    free(module->ports.items);
    *module = (hl_module_header){0};
}
