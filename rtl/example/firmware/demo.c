/* The program that runs unless SOURCES names yours: three small jobs, under a ticking timer. */
#include <stdio.h>

#include "system.h"

enum {
    LIMIT = 2000,
    ITEMS = 200,
    TICK_CYCLES = 25000,
};

static unsigned char composite[LIMIT];
static unsigned short items[ITEMS];
static volatile unsigned ticks;

system_context *on_timer_interrupt(system_context *running)
{
    SYSTEM_ALARM += TICK_CYCLES;
    ticks++;
    return running;
}

static __attribute__((noinline)) unsigned count_primes(void)
{
    unsigned primes = 0;
    for (unsigned n = 2; n < LIMIT; n++) {
        if (composite[n])
            continue;
        primes++;
        for (unsigned multiple = 2 * n; multiple < LIMIT; multiple += n)
            composite[multiple] = 1;
    }
    return primes;
}

static __attribute__((noinline)) unsigned collatz_steps(unsigned n)
{
    unsigned steps = 0;
    for (; n != 1; steps++) {
        if (n % 2)
            n = 3 * n + 1;
        else
            n /= 2;
    }
    return steps;
}

static __attribute__((noinline)) void sort(void)
{
    for (unsigned i = 1; i < ITEMS; i++) {
        unsigned short item = items[i];
        unsigned place = i;
        for (; place > 0 && items[place - 1] > item; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

int main(void)
{
    SYSTEM_ALARM = SYSTEM_TIME + TICK_CYCLES;
    system_set_interrupts(SYSTEM_TIMER_INTERRUPT);

    printf("There are %u primes below %d.\n", count_primes(), LIMIT);
    for (unsigned i = 0; i < ITEMS; i++)
        items[i] = (unsigned short)collatz_steps(i + 1);
    sort();
    printf("No number up to %d takes more than %d Collatz steps.\n", ITEMS, items[ITEMS - 1]);
    printf("The timer interrupted %u times.\n", ticks);
    return 0;
}
