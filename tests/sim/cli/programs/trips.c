/* Loops whose trip counts and patterns can be read from the source. */
#include <pthread.h>

#define ALONE __attribute__((noinline))

static volatile int sink, other, hundred = 100;

static ALONE void counted(int n)
{
    for (int i = 0; i < n; i++)
        sink = i;
}

static ALONE void at_least_once(int n)
{
    do
        sink = n;
    while (--n);
}

static ALONE void every_fourth(int n)
{
    for (int i = 0; i < n; i++) {
        if (i % 4 == 0)
            other = i;
        sink = i;
    }
}

static ALONE void triangle(int n)
{
    for (int i = 0; i < n; i++) {
        int j = 0;
        other = i;
        do
            sink = j;
        while (++j < i + 3);
    }
}

static void *worker(void *unused)
{
    counted(7 * hundred);
    return unused;
}

int main(void)
{
    for (int i = 0; i < hundred; i++)
        counted(1 + i % 5);
    at_least_once(hundred);
    every_fourth(40 * hundred);
    triangle(hundred / 10);
    pthread_t thread;
    return pthread_create(&thread, NULL, worker, NULL) || pthread_join(thread, NULL);
}
