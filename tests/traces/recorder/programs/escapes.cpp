// Leaves a loop nest by longjmp, throw or swapcontext, again and again, and then runs a counted
// loop. Usage: escapes HOW TIMES
#include <csetjmp>
#include <cstdlib>
#include <cstring>
#include <ucontext.h>

#include "counted.h"

COUNTED_LOOP(afterwards)

static std::jmp_buf landing;
static ucontext_t outside, inside;
static const char *how;
static volatile int sink;

static __attribute__((noinline)) void escape()
{
    if (std::strcmp(how, "longjmp") == 0)
        std::longjmp(landing, 1);
    if (std::strcmp(how, "throw") == 0)
        throw 1;
    swapcontext(&inside, &outside);
}

static __attribute__((noinline)) void nest()
{
    for (sink = 0;;)
        for (volatile int j = 0; j < 3; j = j + 1)
            if ((sink = sink + 1) == 8)
                escape();
}

static __attribute__((noinline)) void enter_once()
{
    static char stack[1 << 16];
    if (std::strcmp(how, "swapcontext") == 0) {
        getcontext(&inside);
        inside.uc_stack = {stack, 0, sizeof stack};
        makecontext(&inside, nest, 0);
        swapcontext(&outside, &inside);
    } else if (!setjmp(landing)) {
        try {
            nest();
        } catch (int) {
        }
    }
}

int main(int, char **argv)
{
    how = argv[1];
    for (int left = std::atoi(argv[2]); left > 0; left--)
        enter_once();
    afterwards(1234);
}
