/* A loop of 200 trips, into which a longjmp lands in every tenth. */
#include <setjmp.h>

#include "../../../support/apart.h"

static jmp_buf landing;
static volatile long sum;

APART void parse(int i)
{
    if (i % 10 == 3)
        longjmp(landing, 1);
}

APART void outer(int trips)
{
    for (volatile int i = 0; i < trips; i++) {
        if (!setjmp(landing))
            parse(i);
        else
            sum++;
    }
}

int main(void)
{
    outer(200);
}
