/* Searches PATH, and the folders around the running executable. */
#include "common/locate.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static hl_status check_runnable(const char *path, hl_error *err)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, X_OK) != 0)
        return hl_fail_errno(err, "%s", path);
    return S_ISREG(status.st_mode) ? HL_OK : hl_fail(err, "%s: not a program", path);
}

static bool join(char path[PATH_MAX], const char *folder, size_t length, const char *name)
{
    return length < PATH_MAX && snprintf(path, PATH_MAX, "%.*s%s%s", (int)length, folder,
                                         length ? "/" : "", name) < PATH_MAX;
}

hl_status hl_locate_program(const char *name, char path[PATH_MAX], hl_error *err)
{
    if (strchr(name, '/') && join(path, "", 0, name))
        return check_runnable(path, err);

    const char *folder = getenv("PATH");
    for (folder = folder ? folder : "/usr/bin:/bin";; folder++) {
        size_t length = strcspn(folder, ":");
        if (join(path, folder, length, name) && check_runnable(path, err) == HL_OK)
            return HL_OK;
        folder += length;
        if (!*folder)
            return hl_fail(err, "%s: command not found", name);
    }
}

hl_status hl_locate_tool(const char *name, const char *package, char *path, hl_error *err)
{
    char unwanted[PATH_MAX];
    if (hl_locate_program(name, path ? path : unwanted, err) == HL_OK)
        return HL_OK;
    return hl_fail(err, "%s is not on PATH; install the package %s", name, package);
}

hl_status hl_locate_resource(const char *name, char path[PATH_MAX], hl_error *err)
{
    char folder[PATH_MAX];
    if (!realpath("/proc/self/exe", folder))
        return hl_fail_errno(err, "cannot find hotloop's own executable");
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(folder, '/');
        if (!slash)
            break;
        *slash = '\0';
        if (snprintf(path, PATH_MAX, "%s/lib/hotloop/%s", folder, name) < PATH_MAX &&
            access(path, F_OK) == 0)
            return HL_OK;
    }
    return hl_fail(err, "lib/hotloop/%s is missing beside the executable; run make", name);
}
