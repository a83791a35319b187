/* Compiled code of many shapes, and signals that come at the same places in every run. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static volatile int sink, spins;
static int *guarded;
static sigjmp_buf escape;

/* From arm.S, for the shapes that compilers seldom make. */
void odd_branches(void) __attribute__((weak));

static int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static APART int fibonacci(int n) /* NOLINT(misc-no-recursion) */
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static APART void choose(int n)
{
    switch (n % 7) {
    case 0:
        sink += 3;
        break;
    case 1:
        sink ^= n;
        break;
    case 2:
        sink = fibonacci(5);
        break;
    case 3:
        sink <<= 1;
        break;
    case 4:
        sink -= n;
        break;
    default:
        sink = 0;
    }
}

/* Its loop starts at its first instruction, or nearly. */
static APART void spin(int signal)
{
    (void)signal;
    while (++spins % 3)
        continue;
}

static void (*volatile chained)(int) = spin;

static APART void pass_on(int signal)
{
    chained(signal);
}

static void allow(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    mprotect(guarded, 4096, PROT_READ | PROT_WRITE);
}

static void leave(int signal)
{
    siglongjmp(escape, signal);
}

static APART void touch(volatile int *address, int times)
{
    do
        *address = times;
    while (--times);
}

static void take_signals(void)
{
    signal(SIGUSR1, spin);
    signal(SIGUSR2, pass_on);
    raise(SIGUSR1);
    raise(SIGUSR2);
    chained(0); /* a handler is a function too */

    sigset_t both;
    sigemptyset(&both);
    sigaddset(&both, SIGUSR1);
    sigaddset(&both, SIGUSR2);
    sigprocmask(SIG_BLOCK, &both, NULL);
    raise(SIGUSR1);
    raise(SIGUSR2);
    sigprocmask(SIG_UNBLOCK, &both, NULL);
}

static void take_faults(void)
{
    guarded = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = allow, .sa_flags = SA_SIGINFO}, NULL);
    touch(guarded, 5);
    mprotect(guarded, 4096, PROT_NONE);
    signal(SIGSEGV, leave);
    for (volatile int i = 0; i < 3; i++)
        if (!sigsetjmp(escape, 1))
            touch(guarded, 5);
}

int main(void)
{
    int numbers[40];
    for (int i = 0; i < 40; i++) {
        numbers[i] = i * 37 % 41;
        choose(i);
    }
    qsort(numbers, 40, sizeof *numbers, compare);
    char text[64];
    snprintf(text, sizeof text, "%d %s %.2f", numbers[7], "seven", 0.7);
    if (odd_branches)
        odd_branches();
    take_signals();
    take_faults();
    return strcmp(text, "8 seven 0.70");
}
