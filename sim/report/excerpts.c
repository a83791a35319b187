/* Only a file that `sources` has checked gets an entry, so no other can be read through this. */
#include "sim/report/excerpts.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_LINE = 300 /* bytes; generated code can be one line of megabytes */
};

static json_t *lines_of(json_t *excerpts, const hl_source_file *file)
{
    json_t *name = hl_json_text(file->path);
    json_t *excerpt = json_object_get(excerpts, json_string_value(name));
    if (!excerpt) {
        excerpt = json_pack("{so s{}}", "problem", hl_json_text(file->problem), "lines");
        json_object_set_new(excerpts, json_string_value(name), excerpt);
    }
    json_decref(name);
    return json_object_get(excerpt, "lines");
}

static void add_line(json_t *lines, const hl_sources *sources, hl_source_line at)
{
    const char *text = hl_sources_line(sources, at);
    if (!text)
        return;
    char number[16], cut[LONGEST_LINE + sizeof "..."];
    snprintf(number, sizeof number, "%u", at.line);
    snprintf(cut, sizeof cut, "%.*s%s", LONGEST_LINE, text,
             strnlen(text, LONGEST_LINE + 1) > LONGEST_LINE ? "..." : "");
    json_object_set_new(lines, number, hl_json_text(cut));
}

void hl_json_add_excerpt(json_t *excerpts, const hl_sources *sources, hl_source_line at,
                         unsigned context)
{
    const hl_source_file *file = hl_sources_find(sources, at.file);
    if (!file || !at.line)
        return;
    json_t *lines = lines_of(excerpts, file);
    unsigned first = at.line > context ? at.line - context : 1;
    for (unsigned i = 0; i <= at.line - first + context; i++)
        add_line(lines, sources, (hl_source_line){.file = at.file, .line = first + i});
}
