/* Reads /proc/PID/stat. */
#include "common/parent.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
