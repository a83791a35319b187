/* Firmware in outline: it starts up, does the work that a block would watch, and prints. */
#ifndef TURNS
#define TURNS 1000
#endif

static volatile int common, rare;

static void start_up(void)
{
    for (int i = 0; i < 3000; i++)
        common++;
}

static void work(void)
{
    for (int i = 0; i < TURNS; i++) {
        if (i % 4 == 3)
            rare++;
        else
            common++; /* <b>usual</b> */
    }
}

static void print(void)
{
    for (int i = 0; i < 9000; i++)
        if (i & 1 || i & 2)
            rare--;
}

int main(void)
{
    start_up();
    work();
    print();
    return 0;
}
