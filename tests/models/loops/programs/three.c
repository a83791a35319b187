/* One loop of 30,000 trips, whose three arms take 60%, 30% and 10% of them. */
#include "../../../support/apart.h"

volatile int sa, sb, sc;
static const char pat[10] = {0, 0, 1, 0, 0, 1, 0, 2, 0, 1};
char in[30000];

APART void work(const char *p, int n)
{
    for (int i = 0; i < n; i++) {
        if (p[i] == 0)
            sa++;
        else if (p[i] == 1)
            sb += 2;
        else
            sc += 3;
    }
}

int main(void)
{
    for (int i = 0; i < 30000; i++)
        in[i] = pat[i % 10];
    work(in, 30000);
    return 0;
}
