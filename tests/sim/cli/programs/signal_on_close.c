/*
 * Preloaded, it raises signal number $SIGNAL on closing a stream whose path holds $PART. Like a
 * network file system, it also refuses files without a name.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int fclose(FILE *stream)
{
    char link[64], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fileno(stream));
    const char *part = getenv("PART"), *number = getenv("SIGNAL");
    if (part && number && readlink(link, path, sizeof path - 1) > 0 && strstr(path, part))
        raise((int)strtol(number, NULL, 10));
    int (*real)(FILE *);
    *(void **)&real = dlsym(RTLD_NEXT, "fclose");
    return real(stream);
}

int open(const char *file, int oflag, ...)
{
    va_list args;
    va_start(args, oflag);
    mode_t mode = va_arg(args, mode_t);
    va_end(args);
    if ((oflag & O_TMPFILE) != O_TMPFILE)
        return openat(AT_FDCWD, file, oflag, mode);
    errno = EOPNOTSUPP;
    return -1;
}
