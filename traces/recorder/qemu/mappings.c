/* qemu-user maps the program's files into its own memory, so /proc/self/maps has them. */
#include "traces/recorder/qemu/mappings.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "traces/recorder/qemu/guest.h"
#include "traces/recorder/qemu/sender.h"
#include "traces/recorder/qemu/socket_thread.h"

typedef struct range {
    uint64_t start, end;
} range;

typedef struct search {
    hl_module_message module; /* its `first_pc` is sought */
    char *path;               /* NULL if that was not found */
} search;

static HL_ARRAY(range) announced;

static bool take_line(search *s, char *line)
{
    uint64_t base = hl_guest_base(), host = s->module.first_pc + base, start, end;
    int path = 0;
    // NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers
    if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %*s %" SCNx64 " %*s %" SCNu64 " %n", &start, &end,
               &s->module.offset, &s->module.inode, &path) != 4 ||
        host < start || host >= end)
        return false;
    line[strcspn(line, "\n")] = '\0';
    s->module.start = start > base ? start - base : 0;
    s->module.end = end - base;
    s->path = hl_guest_allocated(strdup(s->module.inode && line[path] == '/' ? line + path : ""));
    return true;
}

static void search_maps(int socket, void *data)
{
    FILE *maps = fopen("/proc/thread-self/maps", "re");
    if (!maps)
        return;
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, maps) > 0 && !take_line(data, line))
        continue;
    free(line);
    fclose(maps);
}

static bool is_announced(uint64_t pc)
{
    for (size_t i = 0; i < announced.count; i++)
        if (pc >= announced.items[i].start && pc < announced.items[i].end)
            return true;
    return false;
}

void hl_guest_mappings_report(uint64_t pc)
{
    if (is_announced(pc) || !hl_sender_is_connected())
        return;
    search s = {.module.first_pc = pc};
    hl_socket_thread_run(search_maps, &s);
    if (!s.path)
        return;
    range found = {s.module.start, s.module.end};
    hl_guest_allocated(hl_array_push(&announced, found) ? &announced : NULL);
    hl_sender_catch_up();
    hl_sender_send(HL_MSG_MODULE, &s.module, sizeof s.module, s.path, strlen(s.path));
    if (*s.path)
        hl_sender_flush(); /* it must read the build id before the file can be replaced */
    free(s.path);
}

void hl_guest_mappings_forget(uint64_t start, uint64_t size)
{
    size_t kept = 0;
    for (size_t i = 0; i < announced.count; i++)
        if (announced.items[i].end <= start || announced.items[i].start >= start + size)
            announced.items[kept++] = announced.items[i];
    announced.count = kept;
}
