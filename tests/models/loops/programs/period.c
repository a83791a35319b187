/* Two loops whose arms are equally common: by the toss of a coin, and in the pattern AABB. */
#include <stdlib.h>

int coins[20000];
volatile int heads, tails;

static void tossed(void)
{
    for (int i = 0; i < 20000; i++)
        if (coins[i] & 1)
            heads++;
        else
            tails++;
}

static void paired(void)
{
    for (int i = 0; i < 20000; i++)
        if (i & 2)
            heads++;
        else
            tails++;
}

int main(void)
{
    for (int i = 0; i < 20000; i++)
        coins[i] = rand();
    tossed();
    paired();
    return 0;
}
