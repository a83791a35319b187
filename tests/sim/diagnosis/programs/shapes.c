/* Runs the loops that its argument's letters name. Built with -O0, each keeps its shape. */
enum {
    TURNS = 1000000
};

static volatile unsigned sum;

/* Three turns in four go one way, and the fourth another. */
static void regular(void)
{
    for (unsigned i = 0; i < TURNS; i++) { /* the regular loop */
        if (i % 4)
            sum += i;
    }
}

/* Goes round 32 ways in turn. */
static void varied(void)
{
    for (unsigned i = 0; i < TURNS / 2; i++) { /* the varied loop */
        if (i & 1)
            sum += 1;
        if (i & 2)
            sum += 2;
        if (i & 4)
            sum += 3;
        if (i & 8)
            sum += 4;
        if (i & 16)
            sum += 5;
    }
}

static void brief(void)
{
    for (unsigned i = 0; i < TURNS / 4; i++)
        for (unsigned j = 0; j < 3; j++) /* the brief loop */
            sum += j;
}

int main(int argc, char **argv)
{
    for (const char *letter = argc > 1 ? argv[1] : ""; *letter; letter++)
        (*letter == 'r' ? regular : *letter == 'v' ? varied : brief)();
    return 0;
}
