/* Sleeps below frames of every shape, then prints the depth that libgcc's unwinder finds there. */
#include <alloca.h>
#include <execinfo.h>

#include "scenes.h"

#define APART __attribute__((noinline)) static

static volatile int size = 100, sink;

APART void leaf(void)
{
    void *frames[64];
    usleep(1);
    printf("%d\n", backtrace(frames, 64));
}

APART void touch(volatile char *memory)
{
    *memory = 1;
}

APART void realigned(int a, int b, int c, int d, int e, int f, int g)
{
    _Alignas(128) char aligned[128];
    touch(aligned);
    touch(alloca(size + a + b + c + d + e + f + g));
    leaf();
    sink++;
}

APART void growing(void)
{
    touch(alloca(size));
    realigned(size, size, size, size, size, size, size);
    sink++;
}

APART void large(void)
{
    char memory[1 << 20];
    touch(memory);
    growing();
    sink++;
}

APART int compare(const void *a, const void *b)
{
    large();
    return sink;
}

int main(void)
{
    qsort((int[]){1, 2}, 2, sizeof(int), compare);
    return 0;
}
