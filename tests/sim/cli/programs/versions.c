/* The tests edit this between builds. A do loop of n trips runs its path n - 2 times. */
#define ALONE __attribute__((noinline))

static volatile int sink, i, choice = 0;

/* ABOVE */

static ALONE void steady(void)
{
    i = 0;
    do
        sink = 1;
    while (++i < 10002);
}

static ALONE void twins(void)
{
    /* WITHIN */
    // clang-format off
    i = 0; do sink = 2; while (++i < 20002);
    i = 0; do sink = 3; while (++i < 30002);
    // clang-format on
}

static ALONE void either(void)
{
    // clang-format off
    if (choice == 0) { i = 0; do sink = 4; while (++i < 4002); }
    if (choice == 1) { i = 0; do sink = 5; while (++i < 5002); }
    // clang-format on
}

static inline __attribute__((always_inline)) void helper(int n)
{
    i = 0;
    do
        sink = 6;
    while (++i < n);
}

int main(void)
{
    steady();
    twins();
    either();
    helper(6002);
    return 0;
}
