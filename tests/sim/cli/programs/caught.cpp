// A loop of 200 trips, whose callee catches an exception in every one. Usage: caught [throw]
#define ALONE extern "C" __attribute__((noipa))

static volatile long sum;

ALONE void parse(bool bad)
{
    if (bad)
        throw 1;
}

ALONE void handle(bool bad)
{
    try {
        parse(bad);
    } catch (int) {
        sum = sum + 1;
    }
}

ALONE void outer(int trips, bool bad)
{
    for (int i = 0; i < trips; i++) {
        handle(bad);
        sum = sum + i;
    }
}

int main(int argc, char **)
{
    outer(200, argc > 1);
}
