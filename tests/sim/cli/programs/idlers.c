/* One thread of an OpenMP team sleeps, so the other spins at the barrier; then little real work. */
#include <omp.h>
#include <unistd.h>

static volatile int sink;

int main(void)
{
#pragma omp parallel num_threads(2)
    for (int round = 0; round < 20; round++) {
        if (omp_get_thread_num() == 0)
            usleep(10000);
#pragma omp barrier
    }
    for (int i = 0; i < 1500; i++)
        sink = i;
    for (int i = 0; i < 10; i++)
        __builtin_ia32_pause(); /* the program's own business */
    return 0;
}
