/* mkdtemp makes a folder, and nftw removes it, deepest entries first. */
#include "common/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

hl_status hl_scratch_make_in(char path[PATH_MAX], const char *parent, const char *prefix,
                             const char *context, hl_error *err)
{
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%sXXXXXX", prefix);
    hl_status status = hl_path_join(path, parent, name, err);
    if (status == HL_OK && !mkdtemp(path))
        status = hl_fail_errno(err, "%s", context);
    if (status != HL_OK)
        *path = '\0';
    return status;
}

hl_status hl_scratch_make(char path[PATH_MAX], hl_error *err)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent == '/' ? parent : "/tmp";
    hl_error context;
    hl_error_set(&context, "cannot work in %s (TMPDIR picks the folder)", parent);
    return hl_scratch_make_in(path, parent, "hotloop-", context.message, err);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void hl_scratch_remove(const char *path)
{
    if (*path)
        nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
