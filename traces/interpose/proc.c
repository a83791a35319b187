/* The files are those of proc(5). */
#include "traces/interpose/proc.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MAX_PATH = 64,
    MAX_COMMAND = 1 << 16 /* bytes */
};

/* Returns how many bytes were read, after which there is a zero. */
static size_t read_text(hl_task_id task, const char *name, char *text, size_t room)
{
    char path[MAX_PATH];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", task.process, task.id, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd >= 0 ? read(fd, text, room - 1) : 0;
    if (fd >= 0)
        close(fd);
    size = size > 0 ? size : 0;
    text[size] = '\0';
    return (size_t)size;
}

bool hl_task_read_times(hl_task_id task, hl_task_times *times)
{
    char text[96];
    char *rest;
    read_text(task, "schedstat", text, sizeof text);
    times->running = strtoull(text, &rest, 10);
    times->ready = strtoull(rest, &rest, 10);
    return strtoull(rest, NULL, 10) > 0; /* how often it has run */
}

char hl_task_state(hl_task_id task)
{
    char text[96];
    read_text(task, "stat", text, sizeof text);
    const char *name_end = strrchr(text, ')');
    if (!name_end || !name_end[1])
        return 0;
    return name_end[2];
}

hl_task_futex hl_task_futex_of(hl_task_id task)
{
    enum {
        NUMBER,
        OPERATION = 2,
        TIME_LIMIT = 4,
        SITE = 8 /* after six arguments and the stack pointer */
    };
    char text[256];
    read_text(task, "syscall", text, sizeof text);
    uint64_t words[SITE + 1];
    char *rest = text;
    for (size_t i = 0; i < HL_LENGTH(words); i++)
        words[i] = strtoull(rest, &rest, 0);
    if (words[NUMBER] != SYS_futex)
        return (hl_task_futex){0};
    return (hl_task_futex){words[SITE], words[TIME_LIMIT] != 0,
                           !(words[OPERATION] & FUTEX_PRIVATE_FLAG)};
}

uint64_t hl_proc_caught_signals(pid_t process)
{
    static const char key[] = "\nSigCgt:";
    char text[4096];
    read_text((hl_task_id){process, process}, "status", text, sizeof text);
    const char *found = strstr(text, key);
    return found ? strtoull(found + strlen(key), NULL, 16) : UINT64_MAX;
}

bool hl_proc_has_other_network(pid_t process)
{
    char path[MAX_PATH];
    snprintf(path, sizeof path, "/proc/%d/ns/net", process);
    struct stat theirs, ours;
    return stat(path, &theirs) == 0 && stat("/proc/self/ns/net", &ours) == 0 &&
           theirs.st_ino != ours.st_ino;
}

const char **hl_proc_command(pid_t process)
{
    char text[MAX_COMMAND];
    size_t size = read_text((hl_task_id){process, process}, "cmdline", text, sizeof text);
    size_t count = 0;
    for (size_t at = 0; at < size; at += strlen(text + at) + 1)
        count++;
    const char **words = malloc((count + 1) * sizeof *words + size + 1);
    if (!words)
        return NULL;
    const char *word = memcpy((void *)(words + count + 1), text, size + 1);
    for (size_t i = 0; i < count; i++, word += strlen(word) + 1)
        words[i] = word;
    words[count] = NULL;
    return words;
}

FILE *hl_proc_open_maps(pid_t process)
{
    char path[MAX_PATH];
    snprintf(path, sizeof path, "/proc/%d/maps", process);
    return fopen(path, "re");
}

/* "55d0c8a00000-55d0c8a05000 r-xp 00002000 fe:01 1234    /usr/bin/some name" */
static bool parse_mapping(char *line, hl_module *module, uint64_t *inode)
{
    char *rest;
    *module = (hl_module){.start = strtoull(line, &rest, 16)};
    if (*rest != '-')
        return false;
    module->end = strtoull(rest + 1, &rest, 16);
    if (strlen(rest) < sizeof " r-xp" || rest[3] != 'x')
        return false;
    module->offset = strtoull(rest + sizeof " r-xp", &rest, 16);
    rest += strspn(rest, " ");
    *inode = strtoull(rest + strcspn(rest, " "), &rest, 10);
    rest[strcspn(rest, "\n")] = '\0';
    module->path = rest + strspn(rest, " ");
    return *module->path == '/';
}

bool hl_maps_next(hl_maps_reader *maps, hl_module *module, uint64_t *inode)
{
    while (maps->stream && getline(&maps->line, &maps->room, maps->stream) > 0)
        if (parse_mapping(maps->line, module, inode))
            return true;
    return false;
}

void hl_maps_close(hl_maps_reader *maps)
{
    if (maps->stream)
        fclose(maps->stream);
    free(maps->line);
}
