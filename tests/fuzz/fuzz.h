/* What the fuzz targets share. */
#ifndef HL_TESTS_FUZZ_FUZZ_H
#define HL_TESTS_FUZZ_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define require(condition) ((condition) ? (void)0 : abort())

/* A file in memory. Zeroed, it does not exist yet. */
typedef struct fuzz_file {
    int fd;
    char path[32];
} fuzz_file;

/* Gives it these contents, and returns its path. */
static inline const char *fuzz_fill(fuzz_file *file, const void *data, size_t size)
{
    if (!*file->path) {
        file->fd = memfd_create("fuzz", 0);
        snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", file->fd);
    }
    require(ftruncate(file->fd, 0) == 0 && pwrite(file->fd, data, size, 0) == (ssize_t)size);
    return file->path;
}

#endif
