/* Finds the cache, and clears away the scratch folders that killed commands have left in it. */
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

#define CANNOT_KEEP "cannot keep RTL builds in %s (HOTLOOP_CACHE picks the folder)"

static hl_status choose(char path[PATH_MAX], hl_error *err)
{
    const char *own = getenv("HOTLOOP_CACHE"), *xdg = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (own && *own)
        return hl_path_join(path, own, "", err);
    if (xdg && *xdg == '/')
        return hl_path_join(path, xdg, "hotloop/", err);
    if (home && *home)
        return hl_path_join(path, home, ".cache/hotloop/", err);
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

/* A scratch folder is scratch-HOST-PID-XXXXXX: the nodes of a cluster may share a cache. */
static void host_prefix(char prefix[NAME_MAX])
{
    struct utsname host = {0};
    uname(&host);
    snprintf(prefix, NAME_MAX, "scratch-%s-", host.nodename);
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

static void remove_abandoned_folders(const char *cache)
{
    DIR *folder = opendir(cache);
    if (!folder)
        return;
    char prefix[NAME_MAX], path[PATH_MAX];
    hl_error ignored;
    host_prefix(prefix);
    for (const struct dirent *file; (file = readdir(folder));)
        if (file->d_type != DT_LNK && is_abandoned(file->d_name, prefix) &&
            hl_path_join(path, cache, file->d_name, &ignored) == HL_OK)
            hl_scratch_remove(path);
    closedir(folder);
}

hl_status hl_cache_open(char cache[PATH_MAX], hl_error *err)
{
    char path[PATH_MAX];
    HL_TRY(choose(path, err));
    return make_folders(path) && realpath(path, cache) ? HL_OK
                                                       : hl_fail_errno(err, CANNOT_KEEP, path);
}

hl_status hl_cache_make_scratch(const char *cache, char scratch[PATH_MAX], hl_error *err)
{
    remove_abandoned_folders(cache);
    char name[NAME_MAX];
    host_prefix(name);
    snprintf(name + strlen(name), sizeof name - strlen(name), "%d-", (int)getpid());
    hl_error context;
    hl_error_set(&context, CANNOT_KEEP, cache);
    return hl_scratch_make_in(scratch, cache, name, context.message, err);
}

hl_status hl_cache_publish(const char *scratch, const char *name, const char *path, hl_error *err)
{
    char made[PATH_MAX];
    HL_TRY(hl_path_join(made, scratch, name, err));
    return rename(made, path) == 0 ? HL_OK : hl_fail_errno(err, "%s", path);
}
