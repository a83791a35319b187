/* A loop whose branch is inlined two deep. The tests count on these lines' numbers. */
static volatile int sink, rare, limit = 1000;

static inline __attribute__((always_inline)) void note_rare(int i)
{
    if (i % 4 == 0)
        rare = i;
}

static inline __attribute__((always_inline)) void note(int i)
{
    note_rare(i);
}

static __attribute__((noinline)) void sieve(int n)
{
    int i = 0;
    do {
        sink = (int)sizeof("a \"b\" \\N <c> &amp;");
        note(i);
    } while (++i < n);
}

int main(void)
{
    sieve(limit);
    return 0;
}
