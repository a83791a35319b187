/* Uses each way that OpenMP has to order tasks, correctly. With an argument, two of them race. */
#include <unistd.h>

int before, awaited, grouped, chained, read_twice[2], at_barrier, at_end, racy;

/* Long enough for another thread to take the next task. */
static int slowly(int value)
{
    usleep(10000);
    return value;
}

static void create_tasks(int should_race)
{
    before = 1;
    int copied = 2;
#pragma omp task firstprivate(copied)
    awaited = slowly(before + copied);
    slowly(0);
#pragma omp taskwait
#pragma omp taskgroup
    {
#pragma omp task
#pragma omp task
        grouped = slowly(awaited);
        slowly(0);
    }
#pragma omp task depend(out : chained)
    chained = slowly(grouped);
    for (int i = 0; i < 2; i++) {
#pragma omp task depend(in : chained)
        {
            read_twice[i] = slowly(chained);
            if (should_race)
                racy++; /* racy */
            slowly(0);
        }
    }
#pragma omp task depend(inout : chained)
    chained = slowly(read_twice[0] + read_twice[1]);
#pragma omp task
    at_barrier = slowly(1);
}

int main(int argc, char **argv)
{
    (void)argv;
#pragma omp parallel num_threads(3)
    {
#pragma omp single
        create_tasks(argc > 1);
#pragma omp single nowait
#pragma omp task
        at_end = slowly(at_barrier + chained);
    }
    return at_end != 7;
}
