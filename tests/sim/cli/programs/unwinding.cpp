// Leaves a recursion by a throw or a longjmp, and then works. Usage: unwinding [TIMES]
#include <csetjmp>
#include <cstdlib>
#include <thread>

#define ALONE extern "C" __attribute__((noipa))

static std::jmp_buf landing;
static volatile int sink;

// Exactly 2,002 instructions when optimised.
ALONE void work()
{
    __asm__ volatile("mov $1000, %%ecx; 1: dec %%ecx; jnz 1b" : : : "ecx", "cc");
}

struct guard {
    ~guard()
    {
        work();
    }
};

ALONE void dive(int depth, bool throws)
{
    if (depth)
        dive(depth - 1, throws);
    else if (throws)
        throw 1;
    else
        std::longjmp(landing, 1);
    sink = depth;
}

ALONE void guarded()
{
    guard cleans_up;
    dive(5, true);
}

// The throw passes over newer calls of this very function.
ALONE void catcher(int depth, bool catches)
{
    if (!catches) {
        depth ? catcher(depth - 1, false) : guarded();
        sink = depth;
        return;
    }
    try {
        catcher(depth, false);
    } catch (int) {
        work();
    }
}

ALONE void jumper()
{
    if (!setjmp(landing))
        dive(5, false);
    work();
}

int main(int argc, char **argv)
{
    for (int left = argc > 1 ? std::atoi(argv[1]) : 10; left > 0; left--) {
        catcher(3, true);
        jumper();
        work();
    }
    std::thread(work).join();
}
