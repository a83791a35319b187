/* Runs four counted loops. Each letter of the argument is a mark before one: S starts, P stops. */
#include <hotloop/marks.h>

#include "counted.h"

COUNTED_LOOP(first)
COUNTED_LOOP(second)
COUNTED_LOOP(third)
COUNTED_LOOP(fourth)
COUNTED_LOOP(never)

static void mark(char letter)
{
    if (letter == 'S')
        HOTLOOP_START();
    if (letter == 'P')
        HOTLOOP_STOP();
}

int main(int argc, char **argv)
{
    const char *marks = argc > 1 ? argv[1] : "----";
    mark(marks[0]);
    first(100000);
    mark(marks[1]);
    second(200000);
    mark(marks[2]);
    third(300000);
    mark(marks[3]);
    fourth(400000);
    if (argc > 9)
        never(argc);
    return 0;
}
