/* Uses each way that OpenMP has to order threads, correctly. With an argument, it also races. */
#include <omp.h>

enum {
    THREADS = 3,
    COUNT = 30
};

int squares[COUNT], sums[COUNT], steps[COUNT];
int guarded, named, locked, in_turn, flag, from_task;
volatile int racy;

static void share_work(omp_lock_t *lock)
{
    int copied = 0;
#pragma omp single copyprivate(copied)
    copied = 1;
#pragma omp for schedule(dynamic)
    for (int i = 0; i < COUNT; i++)
        sums[i] = squares[COUNT - 1 - i] + copied;
#pragma omp for ordered schedule(static, 1)
    for (int i = 0; i < COUNT; i++) {
#pragma omp ordered
        in_turn += sums[COUNT - 1 - i];
    }
#pragma omp for ordered(1) schedule(static, 1)
    for (int i = 1; i < COUNT; i++) {
#pragma omp ordered depend(sink : i - 1)
        steps[i] = steps[i - 1] + 1;
#pragma omp ordered depend(source)
    }
#pragma omp critical
    guarded++;
#pragma omp barrier
#pragma omp critical(name)
    named += guarded;
#pragma omp barrier
    omp_set_lock(lock);
    locked++;
    omp_unset_lock(lock);
#pragma omp barrier
#pragma omp atomic write
    flag = 1;
#pragma omp single
#pragma omp task
    from_task = locked;
}

int main(int argc, char **argv)
{
    (void)argv;
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel for num_threads(THREADS) schedule(guided)
    for (int i = 0; i < COUNT; i++)
        squares[i] = i * i;
#pragma omp parallel num_threads(THREADS)
    {
        share_work(&lock);
        if (argc > 1)
            racy++; /* racy */
#pragma omp barrier
    }
    return from_task != THREADS || named != THREADS * THREADS || steps[COUNT - 1] != COUNT - 1;
}
