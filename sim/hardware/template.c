/* Copies a template line by line, filling in its fields. */
#include "sim/hardware/template.h"

#include <stdlib.h>
#include <string.h>

typedef struct form {
    const hl_bundle *bundle;
    const char *name; /* of the template, without ".in" */
    size_t name_length;
} form;

static const hl_field *find_field(const char *name, size_t length)
{
    const hl_field *const lists[] = {hl_source_fields, hl_datasheet_fields};
    for (size_t i = 0; i < HL_LENGTH(lists); i++)
        for (const hl_field *field = lists[i]; field->name; field++)
            if (strlen(field->name) == length && strncmp(field->name, name, length) == 0)
                return field;
    return NULL;
}

static hl_status write_field(const form *f, const char *name, size_t length, FILE *out,
                             hl_error *err)
{
    const hl_field *field = find_field(name, length);
    if (!field)
        return hl_fail(err, "a template has the unknown field %.*s; run make", (int)length, name);
    field->write(f->bundle, out);
    return HL_OK;
}

/* The length of the name if a field starts here, or else 0. */
static size_t field_at(const char *text)
{
    size_t length = *text == '@' ? strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") : 0;
    return length && text[length + 1] == '@' ? length : 0;
}

static hl_status write_line(const form *f, const char *line, size_t length, FILE *out,
                            hl_error *err)
{
    if (field_at(line) && field_at(line) + 2 == length)
        return write_field(f, line + 1, length - 2, out, err);
    for (const char *at = line; at < line + length; at++) {
        size_t name = field_at(at);
        if (name) {
            HL_TRY(write_field(f, at + 1, name, out, err));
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

static hl_author write_template;

/* NOLINTNEXTLINE(misc-no-recursion): as deep as our own templates include each other */
static hl_status fill_in(const form *f, const char *text, FILE *out, hl_error *err)
{
    bool keeps = true;
    for (const char *line = text; *line;) {
        size_t length = strcspn(line, "\n");
        const char *included = after(line, "@include ");
        if (after(line, "@if "))
            keeps = applies(f->bundle->block, line, length);
        else if (after(line, "@end\n"))
            keeps = true;
        else if (keeps && included)
            HL_TRY(write_template(&(form){f->bundle, included, strcspn(included, "\n")}, out, err));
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

hl_status hl_template_add(hl_bundle *bundle, const char *name, hl_error *err)
{
    form f = {bundle, basename(name), strlen(basename(name))};
    return hl_folder_compose(&bundle->files, name, write_template, &f, err);
}
