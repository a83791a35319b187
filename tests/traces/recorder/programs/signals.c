/* Loops that signals interrupt, and programs that signals end. The argument says which. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "counted.h"

enum {
    PAGE = 4096,
    PAGES = 102
};

COUNTED_LOOP(interrupted)
COUNTED_LOOP(in_handler)

static volatile sig_atomic_t ticks;

static void tick(int number)
{
    in_handler(3);
    ticks++;
}

/* Prints how many rounds of a million it ran, and how many ticks came. */
static void under_timer(int flags)
{
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick, .sa_flags = flags}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    int rounds = 0;
    for (; ticks < 50; rounds++)
        interrupted(1000000);
    signal(SIGALRM, SIG_IGN);
    printf("%d %d\n", rounds, ticks);
}

static void unprotect(int number, siginfo_t *info, void *context)
{
    mprotect(info->si_addr, PAGE, PROT_READ | PROT_WRITE);
}

/* 100 paths of 5 instructions, each of which faults at its second. */
static __attribute__((noinline)) void faulting(void)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = unprotect, .sa_flags = SA_SIGINFO},
              NULL);
    char *page = mmap(NULL, PAGES * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    unsigned long left = PAGES;
    __asm__ volatile("1: nop; movb $1, (%0); add $4096, %0; dec %1; jnz 1b"
                     : "+r"(page), "+r"(left)
                     :
                     : "memory", "cc");
}

static void give_up(int number)
{
    _exit(0);
}

int main(int argc, char **argv)
{
    if (strcmp(argv[1], "timer") == 0 || strcmp(argv[1], "altstack") == 0) {
        under_timer(*argv[1] == 'a' ? SA_ONSTACK : 0);
        return 0;
    }
    if (strcmp(argv[1], "faults") == 0) {
        faulting();
        return 0;
    }
    interrupted(5000);
    if (strcmp(argv[1], "crash") == 0)
        __asm__ volatile("movb $1, 0");
    signal(SIGINT, strcmp(argv[1], "graceful") == 0 ? give_up : SIG_DFL);
    printf("%d\n", getpid());
    fflush(stdout);
    sleep(60);
    return 1;
}
