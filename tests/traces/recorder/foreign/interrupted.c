/*
 * Takes signals at moments that no run repeats, and prints where each one struck, as its handler
 * was told. With an argument the handler leaves by longjmp. The last signal is for a jump to
 * nowhere.
 */
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/time.h>
#include <ucontext.h>

#pragma GCC diagnostic ignored "-Wpedantic" /* for the computed goto */

#if defined(__aarch64__)
#define SAVED_PC pc
#elif defined(__arm__)
#define SAVED_PC arm_pc
#elif defined(__riscv)
#define SAVED_PC __gregs[0]
#else
#define SAVED_PC gregs[REG_RIP]
#endif

enum {
    SIGNALS = 100
};

static uintptr_t places[4 * SIGNALS];
static volatile int taken, sink, escapes;
static sigjmp_buf escape;

static void note(int signal, siginfo_t *info, void *context)
{
    (void)info;
    if (taken < 4 * SIGNALS)
        places[taken++] = (uintptr_t)((ucontext_t *)context)->uc_mcontext.SAVED_PC;
    if (escapes || signal == SIGSEGV)
        siglongjmp(escape, signal);
}

static __attribute__((noinline)) void add(int n)
{
    sink += n;
}

static void (*volatile step)(int) = add;

static __attribute__((noinline)) void work(void)
{
    static void *const ways[] = {&&even, &&odd};
    for (int i = 0; taken < SIGNALS; i++) {
        goto *ways[sink & 1];
    odd:
        step(i);
    even:
        if (i % 3)
            add(1);
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    struct sigaction action = {.sa_sigaction = note, .sa_flags = SA_SIGINFO};
    sigaction(SIGALRM, &action, NULL);
    sigaction(SIGSEGV, &action, NULL);
    escapes = argc > 1;
    int left_by = sigsetjmp(escape, 1);
    if (!left_by)
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    if (left_by != SIGSEGV) {
        work();
        signal(SIGALRM, SIG_IGN);
        step = (void (*)(int))0x40;
        step(0);
    }
    for (int i = 0; i < taken; i++)
        printf("%#lx\n", (unsigned long)places[i]);
    return 0;
}
