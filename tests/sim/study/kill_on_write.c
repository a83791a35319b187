/* Preloaded, it sends its process SIGKILL in place of write number $FATAL_WRITE of SQLite's. */
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
    static long writes;
    const char *fatal = getenv("FATAL_WRITE");
    if (fatal && ++writes == strtol(fatal, NULL, 10))
        raise(SIGKILL);
    return syscall(SYS_pwrite64, fd, buf, n, offset);
}
