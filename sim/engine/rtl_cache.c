/* Makes and removes the folders of the RTL build cache. */
#include "sim/engine/rtl_cache.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

hl_status hl_cache_join(char path[PATH_MAX], const char *folder, const char *name, hl_error *err)
{
    if (snprintf(path, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX)
        return hl_fail(err, "%.200s...: path too long", folder);
    return HL_OK;
}

static hl_status choose(char path[PATH_MAX], hl_error *err)
{
    const char *own = getenv("HOTLOOP_CACHE"), *xdg = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (own && *own)
        return hl_cache_join(path, own, "", err);
    if (xdg && *xdg == '/')
        return hl_cache_join(path, xdg, "hotloop/", err);
    if (home && *home)
        return hl_cache_join(path, home, ".cache/hotloop/", err);
    return hl_fail(err, "no place to keep RTL builds; set HOTLOOP_CACHE to a folder");
}

/* Makes each folder that a slash follows. */
static bool make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool made = mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!made)
            return false;
    }
    return true;
}

static hl_status refuse(const char *cache, hl_error *err)
{
    return hl_fail_errno(err, "cannot keep RTL builds in %s (HOTLOOP_CACHE picks the folder)",
                         cache);
}

/* A workshop is workshop-HOST-PID-XXXXXX: the nodes of a cluster may share a cache. */
static void name_workshops(char prefix[NAME_MAX])
{
    struct utsname host = {0};
    uname(&host);
    snprintf(prefix, NAME_MAX, "workshop-%s-", host.nodename);
}

static bool is_abandoned(const char *name, const char *prefix)
{
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return false;
    char *rest;
    long owner = strtol(name + strlen(prefix), &rest, 10);
    return owner > 0 && *rest == '-' && strlen(rest) == strlen("-XXXXXX") &&
           kill((pid_t)owner, 0) != 0 && errno == ESRCH;
}

static void remove_abandoned_workshops(const char *cache)
{
    DIR *folder = opendir(cache);
    if (!folder)
        return;
    char prefix[NAME_MAX], path[PATH_MAX];
    hl_error ignored;
    name_workshops(prefix);
    for (const struct dirent *file; (file = readdir(folder));)
        if (file->d_type != DT_LNK && is_abandoned(file->d_name, prefix) &&
            hl_cache_join(path, cache, file->d_name, &ignored) == HL_OK)
            hl_cache_close_workshop(path);
    closedir(folder);
}

hl_status hl_cache_open(char cache[PATH_MAX], hl_error *err)
{
    char path[PATH_MAX];
    HL_TRY(choose(path, err));
    return make_folders(path) && realpath(path, cache) ? HL_OK : refuse(path, err);
}

hl_status hl_cache_open_workshop(const char *cache, char workshop[PATH_MAX], hl_error *err)
{
    remove_abandoned_workshops(cache);
    char name[NAME_MAX];
    name_workshops(name);
    snprintf(name + strlen(name), sizeof name - strlen(name), "%d-XXXXXX", (int)getpid());
    HL_TRY(hl_cache_join(workshop, cache, name, err));
    return mkdtemp(workshop) ? HL_OK : refuse(cache, err);
}

hl_status hl_cache_publish(const char *workshop, const char *name, const char *path, hl_error *err)
{
    char made[PATH_MAX];
    HL_TRY(hl_cache_join(made, workshop, name, err));
    return rename(made, path) == 0 ? HL_OK : hl_fail_errno(err, "%s", path);
}

void hl_cache_close_workshop(const char *workshop)
{
    DIR *folder = opendir(workshop);
    if (!folder)
        return;
    for (const struct dirent *file; (file = readdir(folder));)
        unlinkat(dirfd(folder), file->d_name, 0);
    closedir(folder);
    rmdir(workshop);
}
