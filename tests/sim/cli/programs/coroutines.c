/* Two loops of 1,000 trips, each on its own stack, which take turns. */
#include <ucontext.h>

#include "../../../support/apart.h"

static ucontext_t home, away;
static char stack[65536];
static volatile long sum;

APART void producer(void)
{
    for (int i = 0; i < 1000; i++) {
        sum += i;
        swapcontext(&away, &home);
    }
}

APART void consumer(void)
{
    for (int i = 0; i < 1000; i++) {
        swapcontext(&home, &away);
        sum -= i;
    }
}

int main(void)
{
    getcontext(&away);
    away.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    away.uc_link = &home;
    makecontext(&away, producer, 0);
    consumer();
}
