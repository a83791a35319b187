/* workers N...: forks a worker for each N, in turn, which makes N trips. A negative N crashes. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile long sink;

static __attribute__((noinline)) void work(long trips)
{
    do
        sink = sink + 1;
    while (--trips);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        long trips = strtol(argv[i], NULL, 10);
        if (fork() == 0) {
            if (trips < 0)
                abort();
            work(trips);
            _exit(0);
        }
        wait(NULL);
    }
    return 0;
}
