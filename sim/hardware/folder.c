/* Fills a folder in memory, and writes it out whole or not at all. */
#include "sim/hardware/folder.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/locate.h"
#include "common/path.h"

static bool read_whole(hl_file *file, FILE *stream)
{
    struct stat status;
    if (fstat(fileno(stream), &status) != 0)
        return false;
    file->bytes = calloc((size_t)status.st_size + 1, 1);
    file->size = file->bytes ? fread(file->bytes, 1, (size_t)status.st_size, stream) : 0;
    return file->bytes && !ferror(stream);
}

hl_status hl_file_read(hl_file *file, const char *path, hl_error *err)
{
    *file = (hl_file){0};
    FILE *stream = fopen(path, "re");
    if (!stream)
        return hl_fail_errno(err, "%s", path);
    hl_status status = read_whole(file, stream) ? HL_OK : hl_fail_errno(err, "%s", path);
    fclose(stream);
    if (status != HL_OK) {
        free(file->bytes);
        file->bytes = NULL;
    }
    return status;
}

hl_status hl_file_read_shipped(hl_file *file, const char *name, hl_error *err)
{
    char path[PATH_MAX];
    *file = (hl_file){0};
    HL_TRY(hl_locate_resource(name, path, err));
    return hl_file_read(file, path, err);
}

/* Takes over the bytes, even on failure. */
static hl_status keep(hl_folder *folder, const char *name, hl_file file, hl_error *err)
{
    bool fits = (size_t)snprintf(file.name, sizeof file.name, "%s", name) < sizeof file.name;
    if (fits && hl_array_push(folder, file))
        return HL_OK;
    free(file.bytes);
    return fits ? hl_fail_memory(err) : hl_fail(err, "%s: name too long", name);
}

hl_status hl_folder_add(hl_folder *folder, const char *name, const char *text, hl_error *err)
{
    hl_file file = {.bytes = strdup(text), .size = strlen(text)};
    return file.bytes ? keep(folder, name, file, err) : hl_fail_memory(err);
}

hl_status hl_folder_read(hl_folder *folder, const char *name, const char *path, hl_error *err)
{
    hl_file file;
    HL_TRY(hl_file_read(&file, path, err));
    return keep(folder, name, file, err);
}

hl_status hl_folder_read_shipped(hl_folder *folder, const char *name, hl_error *err)
{
    hl_file file;
    HL_TRY(hl_file_read_shipped(&file, name, err));
    return keep(folder, name, file, err);
}

hl_status hl_folder_compose(hl_folder *folder, const char *name, hl_file_writer *writer,
                            const void *subject, hl_error *err)
{
    hl_file file = {0};
    FILE *out = open_memstream(&file.bytes, &file.size);
    if (!out)
        return hl_fail_memory(err);
    hl_status status = writer(subject, out, err);
    bool lost = ferror(out);
    if ((fclose(out) != 0 || lost) && status == HL_OK)
        status = hl_fail_memory(err);
    if (status == HL_OK)
        return keep(folder, name, file, err);
    free(file.bytes);
    return status;
}

const char *hl_folder_text(const hl_folder *folder, const char *name)
{
    for (size_t i = 0; i < folder->count; i++)
        if (strcmp(folder->items[i].name, name) == 0)
            return folder->items[i].bytes;
    return NULL;
}

static hl_status check_writable(const char *folder, const char *path, hl_error *err)
{
    return access(folder, W_OK | X_OK) == 0 ? HL_OK : hl_fail_errno(err, "%s: cannot write", path);
}

static hl_status check_new(const char *path, hl_error *err)
{
    char parent[PATH_MAX];
    struct stat link;
    if (!*path)
        return hl_misuse(err, "the folder's name is empty");
    if (lstat(path, &link) == 0)
        return hl_fail(err, "%s: a link to nothing", path);
    HL_TRY(hl_path_join(parent, path, "", err));
    return check_writable(dirname(parent), path, err);
}

hl_status hl_folder_check(const char *path, hl_error *err)
{
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT ? check_new(path, err) : hl_fail_errno(err, "%s", path);
    bool empty = true;
    for (const struct dirent *entry; empty && (entry = readdir(folder));)
        empty = !strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..");
    closedir(folder);
    if (!empty)
        return hl_fail(err, "%s: the folder is not empty; name a new one, or an empty one", path);
    return check_writable(path, path, err);
}

/* What has been made so far, oldest first. */
typedef HL_ARRAY(char *) trail;

static hl_status note(trail *made, const char *path, hl_error *err)
{
    if (hl_array_reserve(made, 1) && (made->items[made->count++] = strdup(path)))
        return HL_OK;
    remove(path);
    return hl_fail_memory(err);
}

/* Makes each folder that a slash at or after `from` ends. */
static hl_status make_folders(trail *made, char *path, size_t from, hl_error *err)
{
    for (char *slash = strchr(path + from, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) == 0)
            HL_TRY(note(made, path, err));
        else if (errno != EEXIST)
            return hl_fail_errno(err, "%s", path);
        *slash = '/';
    }
    return HL_OK;
}

static hl_status write_file(trail *made, const hl_file *file, const char *folder, hl_error *err)
{
    char path[PATH_MAX];
    HL_TRY(hl_path_join(path, folder, file->name, err));
    HL_TRY(make_folders(made, path, strlen(folder), err));
    FILE *out = fopen(path, "wxe");
    if (!out)
        return hl_fail_errno(err, "%s", path);
    hl_status status = note(made, path, err);
    bool written = fwrite(file->bytes, 1, file->size, out) == file->size;
    return fclose(out) == 0 && written ? status : hl_fail_errno(err, "%s", path);
}

hl_status hl_folder_write(const hl_folder *folder, const char *path, hl_error *err)
{
    trail made = {0};
    hl_status status = HL_OK;
    for (size_t i = 0; status == HL_OK && i < folder->count; i++)
        status = write_file(&made, &folder->items[i], path, err);
    while (made.count) {
        char *last = made.items[--made.count];
        if (status != HL_OK && last)
            remove(last);
        free(last);
    }
    free(made.items);
    return status;
}

void hl_folder_free(hl_folder *folder)
{
    for (size_t i = 0; i < folder->count; i++)
        free(folder->items[i].bytes);
    free(folder->items);
    *folder = (hl_folder){0};
}
