/* A coroutine that yields from two calls down, and works after each time that it is resumed. */
#include <ucontext.h>

#define ALONE __attribute__((noinline))

static ucontext_t home, away;
static char stack[1 << 16];
static volatile int sink;

/* Exactly 2,002 instructions when optimised. */
ALONE static void work(void)
{
    __asm__ volatile("mov $1000, %%ecx; 1: dec %%ecx; jnz 1b" : : : "ecx", "cc");
}

ALONE static void yield(void)
{
    swapcontext(&away, &home);
    work();
    sink = 0;
}

ALONE static void produce(void)
{
    for (;;)
        yield();
}

ALONE static void early(void)
{
    swapcontext(&home, &away);
    sink = 1;
}

ALONE static void late(void)
{
    swapcontext(&home, &away);
    sink = 2;
}

int main(void)
{
    getcontext(&away);
    away.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&away, produce, 0);
    for (int i = 0; i < 4; i++)
        early();
    for (int i = 0; i < 5; i++)
        late();
    return 0;
}
