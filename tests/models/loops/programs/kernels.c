/* Each kernel is one source loop of 20,000 trips, entered once. */
#include <stdlib.h>

#include "../../../support/apart.h"

#define N 20000
int a[N], b[N], out[2 * N], h[256];
char s[N + 1];
volatile int sink;

APART void note(int x)
{
    sink += x;
}

APART int k_filter(int n)
{
    int m = 0;
    for (int i = 0; i < n; i++)
        if (a[i] & 1)
            out[m++] = a[i];
    return m;
}

APART int k_wc(int n)
{
    int w = 0, l = 0, in = 0;
    for (int i = 0; i < n; i++) {
        char c = s[i];
        if (c == '\n')
            l++;
        if (c == ' ' || c == '\n')
            in = 0;
        else if (!in) {
            in = 1;
            w++;
        }
    }
    return w + l;
}

APART void k_ifelse(int n)
{
    for (int i = 0; i < n; i++) {
        if (a[i] & 1)
            out[i] = b[i] * 3;
        else
            h[a[i] & 255]++;
    }
}

APART void k_call(int n)
{
    for (int i = 0; i < n; i++) {
        if (a[i] % 3 == 0)
            note(i);
        else
            out[i] = 1;
    }
}

APART int k_esc(int n)
{
    char *o = (char *)out;
    for (int i = 0; i < n; i++) {
        if (s[i] == '\n') {
            *o++ = '\\';
            *o++ = 'n';
        } else if (s[i] == ' ') {
            *o++ = '+';
        } else
            *o++ = s[i];
    }
    return (int)(o - (char *)out);
}

APART int k_rle(int n)
{
    int m = 0, r = 0, p = -1;
    for (int i = 0; i < n; i++) {
        if ((a[i] & 3) == p)
            r++;
        else {
            out[m++] = r;
            r = 1;
            p = a[i] & 3;
        }
    }
    return m;
}

APART int k_switch(int n)
{
    int x = 1;
    for (int i = 0; i < n; i++)
        switch (a[i] % 6) {
        case 0:
            x += b[i];
            break;
        case 1:
            x ^= i;
            break;
        case 2:
            out[i] = x;
            break;
        case 3:
            x *= 3;
            break;
        case 4:
            h[x & 255]++;
            break;
        default:
            x -= 7;
        }
    return x;
}

APART int k_merge(int n)
{
    int i = 0, j = 0;
    for (int k = 0; k < n; k++) {
        if (a[i] < b[j])
            out[k] = a[i++];
        else
            out[k] = b[j++];
    }
    return i;
}

int main(int c, char **v)
{
    (void)v;
    for (int i = 0; i < N; i++) {
        a[i] = rand();
        b[i] = rand();
        int r = rand() % 20;
        s[i] = (char)(r == 0 ? '\n' : r < 4 ? ' ' : 'a' + r);
    }
    int n = N + 1 - c;
    sink = k_filter(n) + k_wc(n) + k_esc(n) + k_rle(n) + k_switch(n) + k_merge(n);
    k_ifelse(n);
    k_call(n);
    return 0;
}
