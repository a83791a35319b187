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

static volatile int turns;

/* The other thread waits for this, if it has got that far. */
static void take_turn(int turn)
{
    CHECK(turns == turn);
    usleep(20000);
    turns++;
}

static void ordered(void)
{
#pragma omp parallel for ordered schedule(static, 1) num_threads(2)
    for (int i = 0; i < 4; i++) {
#pragma omp ordered
        take_turn(i);
    }
}

/* With eight loops, two of a wait's arguments are on the stack. */
#define ONCE(i) for (int i = 0; i < 1; i++)
static void doacross(void)
{
#pragma omp parallel for ordered(8) schedule(static, 1) num_threads(2)
    for (int i = 0; i < 4; i++)
        ONCE(a) ONCE(b) ONCE(c) ONCE(d) ONCE(e) ONCE(f) ONCE(g)
        {
#pragma omp ordered depend(sink : i - 1, a, b, c, d, e, f, g)
            take_turn(i);
#pragma omp ordered depend(source)
        }
}

/* Returns once the other thread is running the task. */
static void hand_over(int turn)
{
#pragma omp task depend(out : turns)
    {
        arrived++;
        take_turn(turn);
    }
    while (arrived <= turn)
        sched_yield();
}

static void awaited(void)
{
#pragma omp parallel num_threads(2)
#pragma omp master
    {
        hand_over(0);
#pragma omp taskwait
#pragma omp taskgroup
        hand_over(1);
        hand_over(2);
#pragma omp taskwait depend(in : turns)
        hand_over(3);
#pragma omp task if (0) depend(in : turns)
        CHECK(turns == 4);
#pragma omp taskloop num_tasks(1)
        for (int i = 0; i < 1; i++)
            take_turn(4);
        CHECK(turns == 5);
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
    SCENE(ordered);
    SCENE(doacross);
    SCENE(awaited);
    SCENE(deadlock);
    return 98;
}
