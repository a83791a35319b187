/* OpenMP's constructs, with checks that they still compute what they should. */
#include "scenes.h"

/* libgomp's, as clang's lint has no omp.h. */
int omp_get_thread_num(void);
void omp_init_lock(int *), omp_set_lock(int *), omp_unset_lock(int *);

static atomic_int arrived;

__attribute__((noinline)) static void barriers(void)
{
    for (int i = 0; i < 2; i++) {
#pragma omp parallel num_threads(3)
        {
#pragma omp barrier
            arrived++;
        }
    }
}

static void exclusion(void)
{
    static int lock;
    int plain = 0, named = 0, locked = 0;
    omp_init_lock(&lock);
#pragma omp parallel for num_threads(4) schedule(dynamic, 7)
    for (int i = 0; i < 1000; i++) {
#pragma omp critical
        plain++;
#pragma omp critical(tally)
        named++;
        omp_set_lock(&lock);
        locked++;
        omp_unset_lock(&lock);
    }
    CHECK(plain == 1000 && named == 1000 && locked == 1000);
}

static void tasks(void)
{
    int sum = 0;
#pragma omp parallel num_threads(2) reduction(task, + : sum)
    for (int i = 1; i <= 3; i++) {
#pragma omp task in_reduction(+ : sum)
        {
            sum += i;
            usleep(1);
        }
    }
    CHECK(sum == 12);
}

static void copy(void)
{
#pragma omp parallel num_threads(3)
    {
        int value = 0;
#pragma omp single copyprivate(value)
        value = 7;
        CHECK(value == 7);
    }
}

static void meet(void)
{
    for (arrived++; arrived < 2;)
        usleep(1000);
}

static void enter_left(void)
{
#pragma omp critical(left)
    arrived++;
}

static void deadlock(void)
{
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num()) {
#pragma omp critical(right)
        meet(), enter_left();
    } else {
#pragma omp critical(left)
        {
            meet();
#pragma omp critical(right)
            arrived++;
        }
    }
}

int main(int argc, char **argv)
{
    SCENE(barriers);
    SCENE(exclusion);
    SCENE(tasks);
    SCENE(copy);
    SCENE(deadlock);
    return 98;
}
