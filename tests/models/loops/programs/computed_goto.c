/* An interpreter that dispatches 20,001 times. */
#include <stdlib.h>

#include "../../../support/apart.h"

#pragma GCC diagnostic ignored "-Wpedantic"

unsigned char code[20001];
volatile int value;

APART void run(const unsigned char *at)
{
    static void *const handlers[] = {&&add, &&flip, &&triple, &&subtract, &&set, &&halve, &&stop};
    goto *handlers[*at++];
add:
    value += 1;
    goto *handlers[*at++];
flip:
    value ^= 5;
    goto *handlers[*at++];
triple:
    value = value % 1000 * 3;
    goto *handlers[*at++];
subtract:
    value -= 7;
    goto *handlers[*at++];
set:
    value |= 9;
    goto *handlers[*at++];
halve:
    value >>= 1;
    goto *handlers[*at++];
stop:
    return;
}

int main(void)
{
    for (int i = 0; i < 20000; i++)
        code[i] = rand() % 6;
    code[20000] = 6;
    run(code);
    return 0;
}
