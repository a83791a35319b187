/* `churn BLOCKS THREADS` makes that many of each, and ends each before it makes the next. */
#include <pthread.h>
#include <stdlib.h>

static void churn(long blocks)
{
    while (blocks--) {
        void *volatile block = malloc(32);
        free(block);
    }
}

static void *work(void *unused)
{
    churn(1);
    return unused;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    churn(strtol(argv[1], NULL, 10));
    pthread_t thread;
    for (long threads = strtol(argv[2], NULL, 10); threads--;)
        if (pthread_create(&thread, NULL, work, NULL) || pthread_join(thread, NULL))
            return 1;
    return 0;
}
