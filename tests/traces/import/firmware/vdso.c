/* Goes through the vDSO in the way that its argument names, and prints how many signals came. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

static volatile sig_atomic_t handled;
static volatile long sink;

static void count(int number)
{
    (void)number;
    handled++;
}

static __attribute__((noinline)) void read_clock(void)
{
    struct timespec now;
    for (int i = 0; i < 1000; i++) {
        clock_gettime(CLOCK_MONOTONIC, &now);
        if (i % 4)
            sink += i;
    }
}

/* Some ticks strike within the vDSO. */
static __attribute__((noinline)) void await_ticks(void)
{
    struct timespec now;
    sigset_t ticks;
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);
    for (int turns = 0; handled < 30 || turns < 10; turns++)
        clock_gettime(CLOCK_MONOTONIC, &now);
    sigfillset(&ticks);
    sigprocmask(SIG_BLOCK, &ticks, NULL);
}

int main(int argc, char **argv)
{
    const char *what = argc > 1 ? argv[1] : "";
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count}, NULL);
    if (strcmp(what, "clock") == 0)
        read_clock();
    if (strcmp(what, "timer") == 0)
        await_ticks();
    for (int i = 0; strcmp(what, "raise") == 0 && i < 50; i++)
        raise(SIGALRM);
    printf("%d\n", handled);
    return 0;
}
