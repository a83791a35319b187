/* Two loops that a compiler lays out badly, as it is told the opposite of the truth. */
volatile unsigned sink;

__attribute__((noinline)) static void sum_up(unsigned count)
{
    for (unsigned i = 0; i < count; i++) { /* FIRST */
        if (__builtin_expect(i < count - 10, 0))
            sink += i;
        else
            sink = sink * 7 + 1;
    }
    for (unsigned i = 0; i < count / 4; i++) { /* SECOND */
        if (__builtin_expect(sink != 12345, 0))
            sink = i % 16;
        else
            sink = sink * 5 + 3;
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    sum_up(40000 * (unsigned)argc);
    return 0;
}
