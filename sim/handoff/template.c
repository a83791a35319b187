/* Copies a template line by line, filling in its fields. */
#include "sim/handoff/template.h"

#include <stdlib.h>
#include <string.h>

typedef struct form {
    const hl_bundle *bundle;
    const char *text;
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

/* The registers' table ships ready made, so it is the one field that can fail. */
static hl_status write_field(const form *f, const char *name, size_t length, FILE *out,
                             hl_error *err)
{
    const hl_field *field = find_field(name, length);
    if (field) {
        field->write(f->bundle, out);
        return HL_OK;
    }
    if (strncmp(name, "REGISTERS@", length + 1) != 0)
        return hl_fail(err, "a template has the unknown field %.*s; run make", (int)length, name);
    hl_file table;
    HL_TRY(hl_file_read_shipped(&table, "rtl/bus/registers.md", err));
    fputs(table.bytes, out);
    free(table.bytes);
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

static hl_status fill_in(const void *subject, FILE *out, hl_error *err)
{
    const form *f = subject;
    bool keeps = true;
    for (const char *line = f->text; *line;) {
        size_t length = strcspn(line, "\n");
        if (strncmp(line, "@if ", strlen("@if ")) == 0)
            keeps = applies(f->bundle->block, line, length);
        else if (strncmp(line, "@end\n", strlen("@end\n")) == 0)
            keeps = true;
        else if (keeps)
            HL_TRY(write_line(f, line, length, out, err));
        line += length + (line[length] == '\n');
    }
    return HL_OK;
}

hl_status hl_template_add(hl_bundle *bundle, const char *name, hl_error *err)
{
    char shipped[128];
    snprintf(shipped, sizeof shipped, "handoff/%s.in", basename(name));
    hl_file template;
    HL_TRY(hl_file_read_shipped(&template, shipped, err));
    form f = {bundle, template.bytes};
    hl_status status = hl_folder_compose(&bundle->files, name, fill_in, &f, err);
    free(template.bytes);
    return status;
}
