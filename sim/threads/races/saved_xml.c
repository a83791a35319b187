/* Valgrind's XML does not say which run it is from, so each saved file gets a mark that does. */
#include "sim/threads/races/saved_xml.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/output.h"
#include "traces/events/naming.h"

#define MARK_OPENING "<!-- hotloop races "

static const char *suffix_of(const char *path)
{
    const char *dot = strrchr(basename(path), '.');
    return dot ? dot : "";
}

static hl_check_mark mark_of(const char *path)
{
    hl_check_mark mark, none = {0};
    struct stat file;
    FILE *stream = stat(path, &file) == 0 && S_ISREG(file.st_mode) ? fopen(path, "re") : NULL;
    if (!stream)
        return none;
    bool read = true;
    for (int line = 0; line < 2 && read; line++)
        read = fgets(mark.text, sizeof mark.text, stream);
    fclose(stream);
    return read && strncmp(mark.text, MARK_OPENING, strlen(MARK_OPENING)) == 0 ? mark : none;
}

static bool is_earlier(const hl_saved_xml *saved, const char *path)
{
    return *saved->earlier.text && strcmp(mark_of(path).text, saved->earlier.text) == 0;
}

hl_saved_xml hl_saved_xml_begin(const char *first)
{
    hl_saved_xml saved = {first, .earlier = mark_of(first)};
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(saved.own.text, sizeof saved.own.text, MARK_OPENING "%x.%llx -->\n", getpid(),
             (unsigned long long)now.tv_sec * 1000000000 + (unsigned long long)now.tv_nsec);
    return saved;
}

/* The caller frees it. NULL when memory runs out. */
static char *take_path(hl_saved_xml *saved)
{
    for (;;) {
        hl_run_place place = {.number = saved->next++};
        char *path = hl_naming_path(saved->first, suffix_of(saved->first), place);
        struct stat file;
        if (!path || !place.number || lstat(path, &file) != 0 || is_earlier(saved, path))
            return path;
        free(path);
    }
}

hl_status hl_saved_xml_add(hl_saved_xml *saved, FILE *xml, hl_error *err)
{
    char *path = take_path(saved);
    hl_output output;
    hl_status status = path ? hl_output_open_private(&output, path, err) : hl_fail_memory(err);
    free(path);
    HL_TRY(status);
    rewind(xml);
    for (int byte = 0; byte != '\n' && (byte = getc(xml)) != EOF;) /* the XML declaration */
        putc(byte, output.stream);
    fputs(saved->own.text, output.stream);
    char block[BUFSIZ];
    for (size_t size; (size = fread(block, 1, sizeof block, xml));)
        fwrite(block, 1, size, output.stream);
    return hl_output_commit(&output, err);
}

hl_status hl_saved_xml_finish(const hl_saved_xml *saved, hl_error *err)
{
    if (!saved->next || !*saved->earlier.text)
        return HL_OK;
    hl_file_names names = {0};
    hl_status status = hl_naming_list_numbered(&names, saved->first, suffix_of(saved->first), err);
    for (size_t i = 0; status == HL_OK && i < names.count; i++)
        if (is_earlier(saved, names.items[i]) && unlink(names.items[i]) != 0)
            status = hl_fail_errno(err, "cannot remove %s", names.items[i]);
    hl_file_names_free(&names);
    return status;
}
