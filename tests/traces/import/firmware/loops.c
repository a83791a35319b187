/*
 * A program without a C library, whose loop counts can be read off its source. start.s runs it
 * under qemu-user and machine.s on a bare machine.
 */
int main(void);

static volatile unsigned sink;

__attribute__((noinline)) static void note(unsigned value)
{
    sink += value;
}

__attribute__((noinline)) static void forget(unsigned value)
{
    sink -= value;
}

static void (*volatile const actions[])(unsigned) = {note, forget};

/* 1,000 iterations, of which every fourth makes a call. */
__attribute__((noinline)) static void every_fourth(void)
{
    for (unsigned i = 0; i < 1000; i++) {
        if (i % 4 == 0)
            note(i);
        sink ^= i;
    }
}

/* 300 iterations, each with an indirect call. */
__attribute__((noinline)) static void by_pointer(void)
{
    for (unsigned i = 0; i < 300; i++)
        actions[i % 2](i);
}

int main(void)
{
    every_fourth();
    by_pointer();
    return 0;
}
