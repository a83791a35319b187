// A loop of 200 trips, which itself catches an exception in every tenth.
#define ALONE extern "C" __attribute__((noipa))

static volatile long sum;

ALONE void parse(int i)
{
    if (i % 10 == 3)
        throw 1;
}

ALONE void outer(int trips)
{
    for (int i = 0; i < trips; i++) {
        try {
            parse(i);
        } catch (int) {
            sum = sum + 1;
        }
        sum = sum + i;
    }
}

int main()
{
    outer(200);
}
