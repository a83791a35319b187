/* Copies a template line by line, filling in its placeholders. */
#include "sim/hardware/handoff_template.h"

#include <stdlib.h>
#include <string.h>

typedef struct form {
    const hl_handoff *handoff;
    const char *name; /* of the template, without ".in" */
    size_t name_length;
} form;

static const hl_placeholder *find_placeholder(const char *name, size_t length)
{
    const hl_placeholder *const lists[] = {hl_source_placeholders, hl_datasheet_placeholders};
    for (size_t i = 0; i < HL_LENGTH(lists); i++)
        for (const hl_placeholder *placeholder = lists[i]; placeholder->name; placeholder++)
            if (strlen(placeholder->name) == length &&
                strncmp(placeholder->name, name, length) == 0)
                return placeholder;
    return NULL;
}

static hl_status write_placeholder(const form *f, const char *name, size_t length, FILE *out,
                                   hl_error *err)
{
    const hl_placeholder *placeholder = find_placeholder(name, length);
    if (!placeholder)
        return hl_fail(err, "a template has the unknown field %.*s; run make", (int)length, name);
    placeholder->write(f->handoff, out);
    return HL_OK;
}

/* The length of the name if a placeholder starts here, or else 0. */
static size_t placeholder_at(const char *text)
{
    size_t length = *text == '@' ? strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") : 0;
    return length && text[length + 1] == '@' ? length : 0;
}

static hl_status write_line(const form *f, const char *line, size_t length, FILE *out,
                            hl_error *err)
{
    if (placeholder_at(line) && placeholder_at(line) + 2 == length)
        return write_placeholder(f, line + 1, length - 2, out, err);
    for (const char *at = line; at < line + length; at++) {
        size_t name = placeholder_at(at);
        if (name) {
            HL_TRY(write_placeholder(f, at + 1, name, out, err));
            at += name + 1;
        } else {
            fputc(*at, out);
        }
    }
    fputc('\n', out);
    return HL_OK;
}

/* No name of an adapter or bus is part of another. */
static bool applies(const hl_instance *block, const char *line, size_t length)
{
    const char *adapter = hl_adapter_names[block->adapter], *bus = hl_bus_names[block->bus];
    return memmem(line, length, adapter, strlen(adapter)) || memmem(line, length, bus, strlen(bus));
}

/* What follows the word, if the line starts with it; or else NULL. */
static const char *after(const char *line, const char *word)
{
    return strncmp(line, word, strlen(word)) == 0 ? line + strlen(word) : NULL;
}

static hl_file_writer write_template;

/* NOLINTNEXTLINE(misc-no-recursion): as deep as our own templates include each other */
static hl_status fill_in(const form *f, const char *text, FILE *out, hl_error *err)
{
    bool keeps = true;
    for (const char *line = text; *line;) {
        size_t length = strcspn(line, "\n");
        const char *included = after(line, "@include ");
        if (after(line, "@if "))
            keeps = applies(f->handoff->block, line, length);
        else if (after(line, "@end\n"))
            keeps = true;
        else if (keeps && included)
            HL_TRY(
                write_template(&(form){f->handoff, included, strcspn(included, "\n")}, out, err));
        else if (keeps)
            HL_TRY(write_line(f, line, length, out, err));
        line += length + (line[length] == '\n');
    }
    return HL_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static hl_status write_template(const void *subject, FILE *out, hl_error *err)
{
    const form *f = subject;
    char shipped[128];
    snprintf(shipped, sizeof shipped, "handoff/%.*s.in", (int)f->name_length, f->name);
    hl_file template;
    HL_TRY(hl_file_read_shipped(&template, shipped, err));
    hl_status status = fill_in(f, template.bytes, out, err);
    free(template.bytes);
    return status;
}

hl_status hl_template_add(hl_handoff *handoff, const char *name, hl_error *err)
{
    form f = {handoff, basename(name), strlen(basename(name))};
    return hl_folder_compose(&handoff->files, name, write_template, &f, err);
}
