/* A commit moves each old part into the draft and the new one out, and undoes that if any fails. */
#include "sim/report/export/otf2_output.h"

#include <dirent.h>
#include <errno.h>
#include <linux/limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/array.h"
#include "common/cleanup.h"
#include "common/output.h"
#include "common/scratch.h"

#define ANCHOR ".otf2"

static const char *const suffixes[] = {"", ".def", ANCHOR};

typedef struct part {
    char target[PATH_MAX], fresh[PATH_MAX], old[PATH_MAX];
} part;

static part part_of(const hl_otf2_output *output, const char *suffix)
{
    part p;
    snprintf(p.target, sizeof p.target, "%s/%s%s", output->folder, output->name, suffix);
    snprintf(p.fresh, sizeof p.fresh, "%s/%s%s", output->draft, output->name, suffix);
    snprintf(p.old, sizeof p.old, "%s/%s.old%s", output->draft, output->name, suffix);
    return p;
}

static bool split(hl_otf2_output *output, const char *path)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    if (dot && *name != '.' && strcmp(dot, ANCHOR) == 0) {
        output->folder = name > path ? strndup(path, (size_t)(name - path)) : strdup(".");
        output->name = strndup(name, (size_t)(dot - name));
    } else {
        output->folder = strdup(path);
        output->name = strdup("traces");
        output->made_folder = mkdir(path, 0777) == 0;
        if (output->made_folder)
            hl_cleanup_add(path, HL_CLEANUP_IF_EMPTY);
    }
    return output->folder && output->name;
}

/* An archive's own files have names such as 12.evt. */
static int is_foreign(const struct dirent *entry)
{
    const char *rest = entry->d_name + strspn(entry->d_name, "0123456789");
    if (rest == entry->d_name)
        return strcmp(rest, ".") != 0 && strcmp(rest, "..") != 0;
    return strcmp(rest, ".evt") != 0 && strcmp(rest, ".def") != 0;
}

static bool holds_only_events(const char *folder)
{
    struct dirent **foreign = NULL;
    int count = scandir(folder, &foreign, is_foreign, NULL);
    for (int i = 0; i < count; i++)
        free(foreign[i]);
    free(foreign);
    return count == 0;
}

static hl_status check_replaceable(const hl_otf2_output *output, hl_error *err)
{
    struct stat file;
    bool has_anchor = lstat(part_of(output, ANCHOR).target, &file) == 0;
    for (size_t i = 0; i < HL_LENGTH(suffixes); i++) {
        part p = part_of(output, suffixes[i]);
        if (lstat(p.target, &file) != 0)
            continue;
        bool fits = *suffixes[i] ? S_ISREG(file.st_mode)
                                 : S_ISDIR(file.st_mode) && holds_only_events(p.target);
        if (!has_anchor || !fits)
            return hl_fail(err,
                           "the archive needs the name %s, which is taken; give -o a new folder",
                           p.target);
        if (*suffixes[i])
            HL_TRY(hl_output_check(p.target, err));
    }
    return HL_OK;
}

hl_status hl_otf2_output_open(hl_otf2_output *output, const char *path, hl_error *err)
{
    *output = (hl_otf2_output){0};
    if (strlen(path) > PATH_MAX - NAME_MAX)
        return hl_fail(err, "cannot write %.200s...: the name is too long", path);
    if (!split(output, path))
        return hl_fail_memory(err);
    hl_error context;
    hl_error_set(&context, "cannot write %s", path);
    char draft[PATH_MAX];
    HL_TRY(hl_scratch_make_in(draft, output->folder, ".hotloop-", context.message, err));
    output->draft = strdup(draft);
    if (output->draft)
        return check_replaceable(output, err);
    hl_scratch_remove(draft);
    return hl_fail_memory(err);
}

static bool swap_in(const part *p)
{
    return (rename(p->target, p->old) == 0 || errno == ENOENT) && rename(p->fresh, p->target) == 0;
}

static void swap_back(const part *p)
{
    if (access(p->fresh, F_OK) != 0)
        rename(p->target, p->fresh);
    rename(p->old, p->target);
}

static hl_status swap_all(hl_otf2_output *output, hl_error *err)
{
    for (size_t i = 0; i < HL_LENGTH(suffixes); i++) {
        part p = part_of(output, suffixes[i]);
        if (swap_in(&p))
            continue;
        hl_error_set_errno(err, "cannot write %s", p.target);
        for (size_t undone = 0; undone <= i; undone++) {
            p = part_of(output, suffixes[undone]);
            swap_back(&p);
        }
        return HL_FAILED;
    }
    output->made_folder = false;
    return HL_OK;
}

/* Signals wait, since their cleanup would remove the old archive while it lies in the draft. */
hl_status hl_otf2_output_commit(hl_otf2_output *output, hl_error *err)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    hl_status status = swap_all(output, err);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}

void hl_otf2_output_close(hl_otf2_output *output)
{
    if (output->draft)
        hl_scratch_remove(output->draft);
    if (output->made_folder && output->folder)
        rmdir(output->folder);
    if (output->folder)
        hl_cleanup_forget(output->folder);
    free(output->folder);
    free(output->name);
    free(output->draft);
    *output = (hl_otf2_output){0};
}
