/* Loops of 1,000 trips, whose conditions are easily taken for something else. */
#include "../../../support/apart.h"

volatile int before, after, limit = 1000;

APART void broken_in_the_middle(int n)
{
    for (int i = 0;;) {
        before++;
        if (++i == n)
            break;
        after++;
    }
}

APART void either(int n)
{
    for (int i = 0; i < n / 2 || i < limit; i++)
        after++;
}

// clang-format off
APART void on_one_line(int n) { for (int i = 0; i < n * limit / 1000; i++) after++; }
// clang-format on

int main(void)
{
    broken_in_the_middle(1000);
    either(1000);
    on_one_line(1000);
    return 0;
}
