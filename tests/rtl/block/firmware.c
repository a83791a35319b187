/* Firmware whose hot paths can be read off its source. The tests name some of its lines. */
int main(void);

static volatile unsigned sink;

__attribute__((noinline)) static void refill(unsigned value)
{
    for (unsigned i = 0; i < (value & 3); i++)
        sink += value;
}

/* 4,000 turns: every fourth makes a call, and the others do not. */
__attribute__((noinline)) static void sample(void)
{
    for (unsigned i = 0; i < 4000; i++) {
        if (__builtin_expect(i % 4 == 3, 1))
            refill(i);
        sink ^= i;
    }
}

#define TEST(bit)                                                                                  \
    if (__builtin_expect(flags >> (bit)&1, 1))                                                     \
    sink = bit
#define TEST4(bit)                                                                                 \
    TEST(bit);                                                                                     \
    TEST((bit) + 1);                                                                               \
    TEST((bit) + 2);                                                                               \
    TEST((bit) + 3)

/* 700 turns of one path, with more branches than a signature spells out. */
__attribute__((noinline)) static void poll(void)
{
    static volatile unsigned flags = 0x55555;
    for (unsigned i = 0; i < 700; i++) {
        TEST4(0);
        TEST4(4);
        TEST4(8);
        TEST4(12);
        TEST4(16);
    }
}

/* 400 turns through an indirect jump. */
__attribute__((noinline)) static void interpret(void)
{
    for (unsigned i = 0; i < 400; i++) {
        static volatile unsigned operation = 2;
        // clang-format off
        switch (operation) {
        case 0: sink += 3; break;
        case 1: sink -= i; break;
        case 2: sink ^= 7; break;
        case 3: sink |= i; break;
        case 4: sink *= 5; break;
        case 5: sink &= i; break;
        default: break;
        }
        // clang-format on
    }
}

int main(void)
{
    sample();
    poll();
    interpret();
    return 0;
}
