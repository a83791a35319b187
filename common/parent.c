/* Reads /proc/PID/stat. */
#include "common/parent.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

pid_t hl_parent_of(pid_t process)
{
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/stat", process);
    FILE *stream = fopen(text, "re");
    if (!stream)
        return 0;
    text[fread(text, 1, sizeof text - 1, stream)] = '\0';
    fclose(stream);
    const char *name_end = strrchr(text, ')'); /* "7 (name) S 6 ..." */
    return name_end && strlen(name_end) > 4 ? (pid_t)strtol(name_end + 4, NULL, 10) : 0;
}

/* Not every kernel has /proc/PID/task/TID/children. */
bool hl_own_children(hl_pids *children)
{
    DIR *all = opendir("/proc");
    if (!all)
        return false;
    bool fits = true;
    for (const struct dirent *entry; fits && (entry = readdir(all));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        if (process > 0 && hl_parent_of(process) == getpid())
            fits = hl_array_push(children, process);
    }
    closedir(all);
    return fits;
}
