/* Brings libgomp in late and privately. -DWORK=name tells two builds apart. */
#include <unistd.h>

#ifndef WORK
#define WORK work
#endif

void enter(void);

__attribute__((noinline)) static void WORK(void)
{
    usleep(1);
#pragma omp barrier
}

void enter(void)
{
#pragma omp parallel num_threads(1)
    WORK();
}
