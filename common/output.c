/*
 * Writes to an unnamed file in the target's folder where the file system allows it, so that even
 * kill -9 leaves no litter, and to a temporary name elsewhere.
 */
#include "common/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/cleanup.h"
#include "common/text.h"

static bool choose_temporary_name(hl_output *output)
{
    const char *slash = strrchr(output->target, '/');
    int folder_length = slash ? (int)(slash + 1 - output->target) : 0;
    unsigned long long random;
    if (getrandom(&random, sizeof random, 0) != sizeof random)
        return false;
    output->temporary = hl_text_format("%.*s.hotloop-%llx", folder_length, output->target, random);
    if (output->temporary)
        hl_cleanup_add(output->temporary, HL_CLEANUP_ALL);
    return output->temporary != NULL;
}

static int open_beside_target(hl_output *output, mode_t mode)
{
    char *copy = strdup(output->target);
    if (!copy)
        return -1;
    int fd = open(dirname(copy), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    free(copy);
    if (fd < 0 && choose_temporary_name(output))
        fd = open(output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    return fd;
}

static int open_descriptor(hl_output *output, const char *path, mode_t mode, bool keep_mode)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || !*path))
        return -1;
    if (exists && !S_ISREG(old.st_mode))
        return open(path, O_WRONLY | O_CLOEXEC);
    if (exists && access(path, W_OK) != 0)
        return -1;

    output->target = exists ? realpath(path, NULL) : strdup(path);
    int fd = output->target ? open_beside_target(output, mode) : -1;
    if (fd >= 0 && exists && keep_mode)
        fchmod(fd, old.st_mode & 0777); /* some file systems have no modes to keep */
    return fd;
}

/* In `report -o *.hlt`, the shell makes the first trace the output. */
static hl_status check_kind(const char *path, hl_input_kind kind, hl_error *err)
{
    hl_input_kind old;
    hl_error ignored;
    if (hl_input_kind_of(path, &old, &ignored) != HL_OK || old == kind)
        return HL_OK;
    return hl_misuse(err, "writing %s would destroy %s; name another file, or remove it first",
                     path,
                     old == HL_INPUT_TRACE    ? "a trace"
                     : old == HL_INPUT_EVENTS ? "an event file"
                                              : "a database");
}

/* A database is replaced by a later state of itself, so it stays shared if its owner shared it. */
static hl_status open_output(hl_output *output, const char *path, hl_input_kind kind,
                             bool is_private, hl_error *err)
{
    bool keep_mode = !is_private || kind == HL_INPUT_DATABASE;
    *output = (hl_output){0};
    HL_TRY(check_kind(path, kind, err));
    output->path = strdup(path);
    int fd = output->path ? open_descriptor(output, path, is_private ? 0600 : 0666, keep_mode) : -1;
    output->stream = fd >= 0 ? fdopen(fd, "w") : NULL;
    if (output->stream)
        return HL_OK;
    hl_error_set_errno(err, "cannot write %s", path);
    if (fd >= 0)
        close(fd);
    hl_output_discard(output);
    return HL_FAILED;
}

hl_status hl_output_open_as(hl_output *output, const char *path, hl_input_kind kind, hl_error *err)
{
    return open_output(output, path, kind, kind != HL_INPUT_OTHER, err);
}

hl_status hl_output_open_private(hl_output *output, const char *path, hl_error *err)
{
    return open_output(output, path, HL_INPUT_OTHER, true, err);
}

hl_status hl_output_open(hl_output *output, const char *path, hl_error *err)
{
    return hl_output_open_as(output, path, HL_INPUT_OTHER, err);
}

hl_status hl_output_check_as(const char *path, hl_input_kind kind, hl_error *err)
{
    struct stat old;
    if (stat(path, &old) == 0 && S_ISFIFO(old.st_mode))
        return HL_OK; /* closing it would end its reader's input */
    hl_output output;
    HL_TRY(hl_output_open_as(&output, path, kind, err));
    hl_output_discard(&output);
    return HL_OK;
}

hl_status hl_output_check(const char *path, hl_error *err)
{
    return hl_output_check_as(path, HL_INPUT_OTHER, err);
}

static bool give_temporary_name(hl_output *output)
{
    char self[64];
    snprintf(self, sizeof self, "/proc/self/fd/%d", fileno(output->stream));
    return choose_temporary_name(output) &&
           linkat(AT_FDCWD, self, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0;
}

static bool move_into_place(hl_output *output)
{
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return false;
    if (output->target && !output->temporary && !give_temporary_name(output))
        return false;
    FILE *stream = output->stream;
    output->stream = NULL;
    return fclose(stream) == 0 &&
           (!output->target || rename(output->temporary, output->target) == 0);
}

hl_status hl_output_commit(hl_output *output, hl_error *err)
{
    hl_status status =
        move_into_place(output) ? HL_OK : hl_fail_errno(err, "cannot write %s", output->path);
    hl_output_discard(output);
    return status;
}

void hl_output_discard(hl_output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->temporary) {
        unlink(output->temporary);
        hl_cleanup_forget(output->temporary);
    }
    free(output->path);
    free(output->target);
    free(output->temporary);
    *output = (hl_output){0};
}
