/* Loops that a compiler can unroll or vectorise, and plain ones that only look as if it had. */
#include <complex.h>
#include <math.h>

#define LOOP __attribute__((noinline)) void
#define STIR(x) ((x) = ((x) >> 3) + (x))
#define STIR_OFTEN(x) (STIR(x), STIR(x), STIR(x), STIR(x))

int a[800], b[800];
unsigned long hash = 1;
double real = 1;
double complex turn = 1;
struct record {
    long words[12];
} records[801];

LOOP add(int n), chain(int n), macro(int n), scalar(int n), copy(int n);

LOOP add(int n)
{
    for (int i = 0; i < n; i++)
        a[i] += b[i];
}

LOOP chain(int n)
{
    unsigned long h = hash;
    for (int i = 0; i < n; i++)
        h = (h >> 5) ^ (h + b[i]);
    hash = h;
}

LOOP macro(int n)
{
    for (int i = 0; i < n; i++)
        STIR_OFTEN(hash);
}

LOOP scalar(int n)
{
    for (int i = 0; i < n; i++)
        // NOLINTNEXTLINE(bugprone-integer-division)
        real = fabs(-real / 7) + (double)(hash += i / 7 * 45);
}

LOOP copy(int n)
{
    for (int i = 0; i < n; i++) {
        records[i] = records[b[i] + 800];
        turn = turn * turn + real;
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    add(800 * argc);
    chain(800 * argc);
    macro(800 * argc);
    scalar(800 * argc);
    copy(800 * argc);
}
