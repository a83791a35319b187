/* A loop of 20,000 trips that all go one way, into a callee that takes each of four routes in turn.
 */
#include "../../../support/apart.h"

int values[20000];
volatile int odd, second;

APART void step(int value)
{
    if (value & 1)
        odd++;
    if (value & 2)
        second++;
}

APART void walk(int count)
{
    for (int i = 0; i < count; i++)
        step(values[i]);
}

int main(void)
{
    for (int i = 0; i < 20000; i++)
        values[i] = i;
    walk(20000);
    return 0;
}
