/* A folder's files, gathered in memory so that nothing is written until all of them are known. */
#ifndef HL_SIM_HARDWARE_FOLDER_H
#define HL_SIM_HARDWARE_FOLDER_H

#include <stdio.h>

#include "common/array.h"
#include "common/error.h"

typedef struct hl_file {
    char name[96]; /* relative; it may have slashes */
    char *bytes;   /* with a NUL after the last; they never move */
    size_t size;
} hl_file;

/* Zeroed, it is empty. */
typedef HL_ARRAY(hl_file) hl_folder;

/* Reads a file of the disk, whole. The caller frees the bytes. */
hl_status hl_file_read(hl_file *file, const char *path, hl_error *err);

/* The same for a file that ships beside the program, such as "rtl/sources.f". */
hl_status hl_file_read_shipped(hl_file *file, const char *name, hl_error *err);

/* Adds a file with a copy of the text. */
hl_status hl_folder_add(hl_folder *folder, const char *name, const char *text, hl_error *err);

/* Adds a file with the contents of `path`. */
hl_status hl_folder_read(hl_folder *folder, const char *name, const char *path, hl_error *err);

/* Adds a shipped file under its own name. */
hl_status hl_folder_read_shipped(hl_folder *folder, const char *name, hl_error *err);

/*
 * Adds a file with whatever `writer` prints about `subject`. The writer need not check the stream.
 */
typedef hl_status hl_file_writer(const void *subject, FILE *out, hl_error *err);
hl_status hl_folder_compose(hl_folder *folder, const char *name, hl_file_writer *writer,
                            const void *subject, hl_error *err);

/* The file's text, which the folder owns; NULL if there is no such file. */
const char *hl_folder_text(const hl_folder *folder, const char *name);

/* Fails unless `path` is an empty folder, or can be made one. Changes nothing. */
hl_status hl_folder_check(const char *path, hl_error *err);

/* Writes all files under `path`, and never replaces one. On failure it removes all that it made. */
hl_status hl_folder_write(const hl_folder *folder, const char *path, hl_error *err);

void hl_folder_free(hl_folder *folder); /* accepts a zeroed one */

#endif
