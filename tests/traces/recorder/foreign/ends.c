/* Loops 1,000 times in each of two threads, and then ends in the way that its argument names. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../programs/counted.h"

COUNTED_LOOP(before_end)

static atomic_int counted;

/* It makes no system call, so its last branches are still in its own buffer at the end. */
static void *count_and_spin(void *unused)
{
    before_end(1000);
    for (counted = 1; counted;)
        continue;
    return unused;
}

static int *volatile nowhere;

int main(int argc, char **argv)
{
    (void)argc;
    pthread_t other;
    pthread_create(&other, NULL, count_and_spin, NULL);
    while (!counted)
        continue;
    before_end(1000);
    if (strcmp(argv[1], "crash") == 0)
        *nowhere = 1;
    if (strcmp(argv[1], "kill") == 0)
        raise(SIGKILL);
    if (strcmp(argv[1], "exec") == 0)
        execv(argv[2], argv + 2);
    int descriptors = 0;
    for (int fd = 0; fd < 1024; fd++)
        descriptors += fcntl(fd, F_GETFD) >= 0;
    printf("%s %d\n", argv[0], descriptors);
    return 7;
}
