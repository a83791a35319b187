/* mkdtemp makes a folder, which stays listed for cleanup until it is removed. */
#include "common/scratch.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/cleanup.h"

hl_status hl_scratch_make_in(char path[PATH_MAX], const char *parent, const char *prefix,
                             const char *context, hl_error *err)
{
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%sXXXXXX", prefix);
    hl_status status = hl_path_join(path, parent, name, err);
    if (status == HL_OK && !mkdtemp(path))
        status = hl_fail_errno(err, "%s", context);
    if (status == HL_OK)
        hl_cleanup_add(path, HL_CLEANUP_ALL);
    else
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

void hl_scratch_remove(const char *path)
{
    if (!*path)
        return;
    hl_cleanup_remove(path);
    hl_cleanup_forget(path);
}
