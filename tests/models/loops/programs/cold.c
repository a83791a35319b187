/* 100 trips around 1,000. One trip in 2,000 calls a cold function, as error paths do. */
#include "../../../support/apart.h"

int a[100][1000];
volatile int sink;

__attribute__((cold)) APART void warn(int x)
{
    sink += x;
}

APART long f(int n, int m)
{
    long s = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            if (a[i][j] < 0)
                warn(j);
            s += a[i][j];
        }
    return s;
}

int main(void)
{
    for (int i = 0; i < 100; i += 2)
        a[i][500] = -1;
    return f(100, 1000) != -50;
}
