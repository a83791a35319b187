/* One loop, which is reached by a call and by two tail calls. */
#include "../../../support/apart.h"

volatile int s;

APART void work(int n)
{
    for (int i = 0; i < n; i++)
        s += i;
}

APART void a(int n)
{
    s++;
    work(n);
}

APART void b(int n)
{
    s--;
    work(n);
}

int main(void)
{
    a(1000);
    b(1000);
    work(1000);
    return 0;
}
