/* Loops with several routes, a call and an early return, whose counts follow from the source. */
static volatile unsigned sink;

static __attribute__((noinline)) void note(unsigned value)
{
    sink = value;
}

/* One trip in four calls. The nop keeps Arm's compilers from giving the call the condition. */
static __attribute__((noinline)) void sift(unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (i % 4 == 3) {
            note(i);
            __asm__ volatile("nop");
        }
        sink = i;
    }
}

/* On Arm its return may get the condition. */
static __attribute__((noinline)) void search(unsigned wanted)
{
    for (unsigned i = 0;; i++) {
        sink = i;
        if (sink == wanted)
            return;
        note(i);
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    for (unsigned round = 0; round < 50 * (unsigned)argc; round++) {
        sift(400 * (unsigned)argc);
        search(99 * (unsigned)argc);
    }
    return 0;
}
