/*
 * Preloaded, it makes a local disk act as a network's. With LOCKS=local every lock is granted, and
 * no other process sees it; with LOCKS=enolck or enosys every lock is refused.
 *
 * With PAUSE=N, SQLite stops in its Nth commit to a file, with the pages written and the journal
 * still there. It makes the file `paused`, and goes on when that is removed.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int fcntl64(int fd, int cmd, ...)
{
    va_list args;
    va_start(args, cmd);
    struct flock *lock = va_arg(args, struct flock *);
    va_end(args);
    const char *locks = getenv("LOCKS");
    if (!locks || (cmd != F_SETLK && cmd != F_SETLKW && cmd != F_GETLK))
        return (int)syscall(SYS_fcntl, fd, cmd, lock);
    if (strcmp(locks, "local") != 0) {
        errno = strcmp(locks, "enolck") == 0 ? ENOLCK : ENOSYS;
        return -1;
    }
    if (cmd == F_GETLK)
        lock->l_type = F_UNLCK;
    return 0;
}

int unlink(const char *name)
{
    static long commits;
    const char *pause = getenv("PAUSE");
    if (pause && strstr(name, ".db-journal") && ++commits == strtol(pause, NULL, 10)) {
        close(creat("paused", 0600));
        while (access("paused", F_OK) == 0)
            usleep(20000);
    }
    return unlinkat(AT_FDCWD, name, 0);
}
